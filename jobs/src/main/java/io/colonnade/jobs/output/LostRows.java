package io.colonnade.jobs.output;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.xxhash64;

import io.colonnade.jobs.table.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Finds the rows of an earlier export whose primary keys a new export lacks. Each day's keys are
 * hashed first, so that only the days whose keys changed have to be joined.
 *
 * @param day gives a row's day as its folder spells it, or a constant if there are no such folders
 */
record LostRows(SparkSession spark, StructType schema, List<String> key, Column day) {
  /** The number of a day's rows and a hash of their keys. */
  private record Digest(long rows, long hash) {}

  /** The day of an entry of an export, as {@link #day} gives it. */
  static String dayOf(Path entry) {
    int equals = entry.getName().indexOf('=');
    return equals < 0 ? "" : entry.getName().substring(equals + 1);
  }

  /** The old entries whose keys are not exactly those of the same day in the new ones. */
  List<Path> changed(List<Path> old, List<Path> staged) {
    List<String> oldDays = old.stream().map(LostRows::dayOf).toList();
    List<Path> shared = staged.stream().filter(entry -> oldDays.contains(dayOf(entry))).toList();
    Map<String, Digest> after = digests(shared);
    Map<String, Digest> before =
        digests(old.stream().filter(entry -> after.containsKey(dayOf(entry))).toList());
    return old.stream()
        .filter(
            entry -> {
              Digest digest = after.get(dayOf(entry));
              return digest == null || !digest.equals(before.get(dayOf(entry)));
            })
        .toList();
  }

  private Map<String, Digest> digests(List<Path> entries) {
    Map<String, Digest> digests = new HashMap<>();
    Dataset<Row> rows = read(entries);
    if (!entries.isEmpty()) {
      rows.select(day.as("day"), xxhash64(comparable(rows, key)).as("hash"))
          .groupBy("day")
          .agg(count(lit(1)), expr("bit_xor(hash)"))
          .collectAsList()
          .forEach(
              row -> digests.put(row.getString(0), new Digest(row.getLong(1), row.getLong(2))));
    }
    return digests;
  }

  /** Reads files or day folders with the columns that the table has today. */
  Dataset<Row> read(List<Path> entries) {
    return entries.isEmpty()
        ? spark.createDataFrame(List.<Row>of(), schema)
        : ParquetFiles.read(spark.read().schema(schema), entries);
  }

  /** The rows of {@code old} whose keys are not in {@code current}. */
  Dataset<Row> absent(Dataset<Row> old, Dataset<Row> current) {
    Column same = lit(true);
    for (String name : key) {
      same =
          same.and(
              comparable(old, name, col("old." + Sql.name(name)))
                  .eqNullSafe(comparable(current, name, col("current." + Sql.name(name)))));
    }
    return old.as("old").join(current.as("current"), same, "left_anti");
  }

  static Column[] comparable(Dataset<Row> rows, List<String> names) {
    return names.stream()
        .map(name -> comparable(rows, name, Sql.column(name)))
        .toArray(Column[]::new);
  }

  /** Spark can neither order nor hash a value that holds a map, so its text stands in for it. */
  private static Column comparable(Dataset<Row> rows, String name, Column column) {
    boolean holdsMap = rows.schema().apply(name).dataType().catalogString().contains("map<");
    return holdsMap ? column.cast("string") : column;
  }
}
