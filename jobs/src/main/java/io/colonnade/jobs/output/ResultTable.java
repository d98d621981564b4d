package io.colonnade.jobs.output;

import static io.colonnade.jobs.heartrate.Readings.PET;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.collect_list;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.struct;

import io.colonnade.jobs.heartrate.Rollup;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.jobs.table.CountedRows;
import io.colonnade.jobs.table.Sql;
import io.colonnade.storage.ColonnadeException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.StructField;

/**
 * Keeps a result in a table, whose comment records its definition. New rows are written before old
 * ones are deleted, so a run that fails loses nothing and the next one completes it.
 */
public final class ResultTable {
  private static final int RANGES_A_STATEMENT = 64;

  /** The rows written, and those deleted because the result no longer has them. */
  public record Change(long stored, long removed) {}

  private ResultTable() {}

  public static Change replace(CatalogTable table, Result result, String petType, Rerun rerun) {
    boolean isNew = !table.exists();
    table.createIfAbsent(
        cql(result, petType), new ResultComment(result.definition(), rerun.sourceId()).text());
    // A new table is checked too, since another run may have created it first.
    ResultComment held = ResultComment.of(table);
    if (!held.definition().equals(result.definition())) {
      throw new ColonnadeException(
          "Table %s %s the %s. Pass another --into, or drop the table"
              .formatted(
                  table,
                  held.definition().isEmpty()
                      ? "was not made for"
                      : "holds the " + held.definition() + ", not",
                  result.definition()));
    }
    if (isNew) {
      recordSource(table, held, rerun);
      return new Change(CountedRows.write(result.rows(), table::append), 0);
    }
    rerun.requireSource("Table " + table, held.sourceId());
    try {
      Optional<Dataset<Row>> kept =
          result.withRows(result.rows().persist()).toKeep(table.read(), rerun, "Table " + table);
      recordSource(table, held, rerun);
      Dataset<Row> fresh =
          kept.map(rows -> result.lossCheck().besides(result.rows(), rows)).orElse(result.rows());
      long stored = fresh.count();
      List<String> present = List.of(table.read().columns());
      List<StructField> added =
          Arrays.stream(fresh.schema().fields()).filter(f -> !present.contains(f.name())).toList();
      if (!added.isEmpty()) {
        table.addColumns(added);
      }
      // Percentiles that this run lacks are cleared: they describe older readings. Columns that
      // users added are not written, and so keep their values.
      String[] percentiles = present.stream().filter(Rollup::isPercentile).toArray(String[]::new);
      table.append(fresh.unionByName(table.read(percentiles).limit(0), true));
      Dataset<Row> keys = fresh.select(PET, result.timeColumn());
      if (kept.isPresent()) {
        keys = keys.union(kept.get().select(PET, result.timeColumn()));
      }
      return new Change(stored, removeStale(table, result.withRows(keys)));
    } finally {
      result.rows().unpersist();
    }
  }

  private static void recordSource(CatalogTable table, ResultComment held, Rerun rerun) {
    if (!held.sourceId().equals(rerun.sourceId())) {
      ResultComment.changeSource(table, rerun.sourceId());
    }
  }

  private static String cql(Result result, String petType) {
    return Arrays.stream(result.rows().schema().fields())
            .map(
                field -> field.name() + " " + (field.name().equals(PET) ? petType : cqlType(field)))
            .collect(Collectors.joining(", "))
        + ", PRIMARY KEY (%s, %s)".formatted(PET, result.timeColumn());
  }

  private static String cqlType(StructField field) {
    String type = field.dataType().simpleString();
    return type.equals("string") ? "text" : type.replaceFirst("\\(.*", "");
  }

  /** Deletes the stored rows that the result lacks. Adjacent ones share a range tombstone. */
  private static long removeStale(CatalogTable table, Result result) {
    String time = result.timeColumn();
    Iterator<Row> pets =
        table
            .read(PET, time)
            .where(result.scope())
            .join(
                result.rows().select(col(PET), col(time), lit(true).as("fresh")),
                new String[] {PET, time},
                "left")
            .withColumn("run", count("fresh").over(Window.partitionBy(PET).orderBy(time)))
            .where(col("fresh").isNull())
            .groupBy(PET, "run")
            .agg(struct(min(time), max(time), count(time)).as("range"))
            .groupBy(PET)
            .agg(collect_list("range"))
            .toLocalIterator();
    long removed = 0;
    while (pets.hasNext()) {
      Row pet = pets.next();
      List<Row> ranges = pet.getList(1);
      for (int i = 0; i < ranges.size(); i += RANGES_A_STATEMENT) {
        String slices =
            ranges.subList(i, Math.min(ranges.size(), i + RANGES_A_STATEMENT)).stream()
                .map(
                    r ->
                        "%s BETWEEN %s AND %s"
                            .formatted(time, literal(r.get(0)), literal(r.get(1))))
                .collect(Collectors.joining(" OR "));
        table.delete("%s = %s AND (%s)".formatted(PET, Sql.text(pet.get(0).toString()), slices));
      }
      removed += ranges.stream().mapToLong(range -> range.getLong(2)).sum();
    }
    return removed;
  }

  private static String literal(Object time) {
    return (time instanceof LocalDate ? "DATE " : "TIMESTAMP ") + Sql.text(time.toString());
  }
}
