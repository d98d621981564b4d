package io.colonnade.storage.view;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.ArrayList;
import java.util.List;

/**
 * A family with one row for each key, whose columns are a {@code map<name, struct<value,
 * timestamp>>}, or for a super family a map of those.
 */
final class NestedTable extends TableView {
  private final FamilyLayout layout;
  private final Column map;

  NestedTable(Table stored, FamilyLayout layout) {
    super(stored, nestedSchema(layout));
    this.layout = layout;
    map = schema().columns(Column.Kind.REGULAR).get(0);
  }

  @Override
  public Table pinForWrite() {
    return new NestedTable(stored.pinForWrite(), layout);
  }

  @Override
  ScanPlan<BatchReader> plan(TableSnapshot pinned, ScanRequest request) {
    for (Field field : request.fields()) {
      if (field instanceof Field.WriteTime || field instanceof Field.Ttl) {
        throw new ColonnadeException(
            "Cannot read %s of %s: each column has its own; read them in the flat form"
                .formatted(field.name(), schema().qualifiedName()));
      }
    }
    FamilyLayout family = layout;
    Column columns = map;
    return planFromCells(
        pinned,
        request,
        Slice.ALL,
        true,
        (rows, now) -> new NestedRows(family, columns, rows, now));
  }

  @Override
  public TableWrite write(WriteRequest request) {
    if (!request.columns().contains(map)) {
      throw new ColonnadeException(
          "Cannot write to %s: the data lacks the column %s"
              .formatted(schema().qualifiedName(), map.name()));
    }
    CqlType.MapOf type = (CqlType.MapOf) map.type();
    return FamilyWrite.of(stored, layout, request, true, target -> new NestedWriter(type, target));
  }

  @Override
  public void delete(Deletion deletion) {
    stored.delete(deletion);
  }

  private static TableSchema nestedSchema(FamilyLayout layout) {
    CqlType type =
        new CqlType.UserType(
            "column",
            List.of(Family.VALUE, Family.TIMESTAMP),
            List.of(layout.value().type(), ScalarType.BIGINT),
            true);
    List<Column> names = layout.flat().clustering();
    for (int i = names.size() - 1; i >= 0; i--) {
      type = new CqlType.MapOf(names.get(i).type(), type, true);
    }
    List<Column> columns = new ArrayList<>(layout.flat().partitionKey());
    columns.add(new Column("columns", type, Column.Kind.REGULAR));
    return schemaOf(layout.stored(), columns);
  }
}
