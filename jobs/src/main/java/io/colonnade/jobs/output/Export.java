package io.colonnade.jobs.output;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.to_date;

import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.jobs.table.Sql;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Writes a table as Parquet files that are each sorted by key, in a folder for each day. */
public final class Export {
  private static final int MOST_OPEN_FILES = 64;
  private static final long FEWEST_ROWS_A_FILE = 50_000;
  private static final long UNCOMPRESSED_BYTES_A_FILE = 1 << 30;
  private static final long BUFFERED_BYTES_A_TASK = 256 << 20;

  /** A time series packs millions of values into this, and readers unpack a row group whole. */
  private static final long ROW_GROUP_BYTES_A_COLUMN = 4 << 20;

  private final CatalogTable table;
  private final SparkSession spark;
  private final StructType schema;
  private final List<String> key;
  private final @Nullable String timeColumn;
  private final ZoneId zone;

  /** The days from {@code from} up to but without {@code to}; null for no bound. */
  public record Days(@Nullable LocalDate from, @Nullable LocalDate to) {
    public Days {
      if (from != null && to != null && !from.isBefore(to)) {
        throw new ColonnadeException(
            "--from %s is not before --to %s, which is left out".formatted(from, to));
      }
    }

    boolean isAll() {
      return from == null && to == null;
    }

    boolean holdFolder(String name) {
      String date = name.substring(name.indexOf('=') + 1);
      return isAll()
          || (date.matches("(-?\\d{4}|[-+]\\d{5,6})-\\d\\d-\\d\\d")
              && (from == null || !LocalDate.parse(date).isBefore(from))
              && (to == null || LocalDate.parse(date).isBefore(to)));
    }
  }

  /** A null time column is the first of the key, or else of the table; an empty one is none. */
  public Export(CatalogTable table, @Nullable String timeColumn, ZoneId zone) {
    this.table = table;
    this.spark = table.catalog().spark();
    this.schema = table.read().schema();
    this.key = table.primaryKey();
    this.zone = zone;
    List<String> times =
        Stream.concat(key.stream(), Arrays.stream(schema.fieldNames()))
            .distinct()
            .filter(this::isTime)
            .toList();
    if (timeColumn != null && !timeColumn.isEmpty() && !times.contains(timeColumn)) {
      throw new ColonnadeException(
          "--time-column %s is not among the timestamps and dates of %s: %s"
              .formatted(timeColumn, table, times));
    }
    this.timeColumn =
        timeColumn == null
            ? times.stream().findFirst().orElse(null)
            : timeColumn.isEmpty() ? null : timeColumn;
  }

  private boolean isTime(String column) {
    DataType type = schema.apply(column).dataType();
    return type.equals(DataTypes.TimestampType) || type.equals(DataTypes.DateType);
  }

  /** Replaces the days in the folder, all of them or none. */
  public ParquetFiles to(String directory, Days days) throws IOException {
    if (timeColumn == null && !days.isAll()) {
      throw new ColonnadeException("Table " + table + " has no time column to choose days by");
    }
    String definition =
        "export of "
            + table
            + (timeColumn == null ? "" : " by the day of " + timeColumn + " in " + zone);
    try (OutputFolder folder = OutputFolder.open(spark, directory, definition, days::holdFolder)) {
      ParquetFiles written =
          timeColumn == null
              ? ParquetFiles.write(
                  sorted(table.read().hint("rebalance"), key), List.of(), folder.staging())
              : ParquetFiles.write(byDay(timeColumn, days), List.of(dayColumn()), folder.staging());
      folder.publish();
      return written;
    }
  }

  /** The name of the day in folder names: "day", unless another column has it. */
  private String dayColumn() {
    String name = "day";
    while (Arrays.stream(schema.fieldNames()).anyMatch(name::equalsIgnoreCase)) {
      name = "export_" + name;
    }
    return name;
  }

  private Dataset<Row> byDay(String timeColumn, Days days) {
    Column time = Sql.column(timeColumn);
    Column inRange = lit(true);
    if (days.from() != null) {
      inRange = inRange.and(time.geq(days.from()));
    }
    if (days.to() != null) {
      inRange = inRange.and(time.lt(days.to()));
    }
    String day = dayColumn();
    Optional<Integer> splits = splitsWithoutShuffle(table.read().where(inRange), time);
    spark
        .conf()
        .set("spark.sql.maxConcurrentOutputFileWriters", splits.isPresent() ? MOST_OPEN_FILES : 0);
    if (splits.isPresent()) {
      Dataset<Row> rows = spark.read().option("splitCount", splits.get()).table(table.sqlName());
      return sorted(rows.where(inRange), key).withColumn(day, to_date(time));
    }
    return sorted(
        Sql.rebalance(table.read().where(inRange).withColumn(day, to_date(time)), day),
        Stream.concat(Stream.of(day), key.stream()).toList());
  }

  /**
   * Files are read in key order, so each task can write a file for every day as it goes, with no
   * shuffle and no sort. That suits few days of many rows; this gives the number of tasks if so.
   */
  private Optional<Integer> splitsWithoutShuffle(Dataset<Row> rows, Column time) {
    if (table.catalog().kind() == Catalog.Kind.CLUSTER) {
      return Optional.empty();
    }
    Row extent = rows.agg(count(lit(1)), to_date(min(time)), to_date(max(time))).first();
    if (extent.isNullAt(1)) {
      return Optional.empty();
    }
    long days = 1 + ChronoUnit.DAYS.between(extent.getLocalDate(1), extent.getLocalDate(2));
    long rowsADay = extent.getLong(0) / days;
    long rowsAFile = UNCOMPRESSED_BYTES_A_FILE / schema.defaultSize();
    long splits = Math.max(spark.sparkContext().defaultParallelism(), rowsADay / rowsAFile);
    if (days >= MOST_OPEN_FILES || rowsADay / splits < FEWEST_ROWS_A_FILE) {
      return Optional.empty();
    }
    // Each open file buffers a row group.
    long buffer = BUFFERED_BYTES_A_TASK / Math.max(2, days);
    spark
        .conf()
        .set("parquet.block.size", Math.min(buffer, schema.size() * ROW_GROUP_BYTES_A_COLUMN));
    return Optional.of((int) splits);
  }

  /** Spark has no order for a key that holds a map, so that is sorted by its text. */
  private static Dataset<Row> sorted(Dataset<Row> rows, List<String> columns) {
    return rows.sortWithinPartitions(
        columns.stream()
            .map(
                name ->
                    rows.schema().apply(name).dataType().catalogString().contains("map<")
                        ? Sql.column(name).cast("string")
                        : Sql.column(name))
            .toArray(Column[]::new));
  }
}
