package io.colonnade.connector.write.delta;

import static java.util.Objects.requireNonNull;

import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.connector.pushdown.Fields;
import io.colonnade.connector.read.ColonnadeScanBuilder;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;

/** Builds an ordinary scan that also reads the parts of the {@link StoredRow}. */
final class DeltaScanBuilder implements SupportsPushDownV2Filters, SupportsPushDownRequiredColumns {
  private final ColonnadeScanBuilder builder;
  private final StoredRow row;
  private final Set<Field> needed;
  private final Fields fields;
  private List<Field> columns;

  DeltaScanBuilder(ColonnadeScanBuilder builder, StoredRow row, Set<Field> needed) {
    this.builder = builder;
    this.row = row;
    this.needed = needed;
    fields = new Fields(row.schema(), row.asString(), Set.of());
    columns = fields.columns();
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    return builder.pushPredicates(predicates);
  }

  @Override
  public Predicate[] pushedPredicates() {
    return builder.pushedPredicates();
  }

  /** Columns are read whole, since the stored row may share them. */
  @Override
  public void pruneColumns(StructType required) {
    columns =
        List.of(required.fieldNames()).stream()
            .filter(name -> !name.equals(StoredRow.NAME))
            .map(fields::named)
            .toList();
  }

  @Override
  public Scan build() {
    List<Field> read = new ArrayList<>(columns);
    Map<Field, Integer> places = new HashMap<>();
    columns.forEach(column -> places.put(column, places.size()));
    List<Integer> parts = new ArrayList<>();
    for (Field field : row.fields()) {
      if (needed.contains(field) && places.putIfAbsent(field, read.size()) == null) {
        read.add(field);
      }
      parts.add(needed.contains(field) ? requireNonNull(places.get(field)) : DeltaReaders.NOT_READ);
    }
    parts.add(DeltaReaders.NOT_READ);
    builder.pruneColumns(SparkTypes.toSpark(read));
    return new DeltaScan(builder.build(), row, SparkTypes.toSpark(columns), parts);
  }
}
