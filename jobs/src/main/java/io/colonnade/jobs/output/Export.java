package io.colonnade.jobs.output;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.count_distinct;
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
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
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
  private static final String OPEN_FILES_SETTING = "spark.sql.maxConcurrentOutputFileWriters";
  private static final int MOST_OPEN_FILES = 64;
  private static final long FEWEST_ROWS_A_FILE = 50_000;
  private static final long UNCOMPRESSED_BYTES_A_FILE = 1 << 30;
  private static final long BUFFERED_BYTES_A_TASK = 256 << 20;

  /**
   * Row groups are kept small, because a time series compresses very well and readers decode a
   * whole row group at a time.
   */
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

  /**
   * A null {@code timeColumn} means the key's first time, or else the table's. Empty means none.
   */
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

  /** Exports the days into the folder. Either all of them are replaced, or none. */
  public ParquetFiles to(String directory, Days days, Rerun rerun) throws IOException {
    if (timeColumn == null && !days.isAll()) {
      throw new ColonnadeException("Table " + table + " has no time column to choose days by");
    }
    String definition =
        "export of "
            + table
            + (timeColumn == null ? "" : " by the day of " + timeColumn + " in " + zone);
    try (OutputFolder folder =
        OutputFolder.open(spark, directory, definition, rerun, days::holdFolder)) {
      ParquetFiles written =
          timeColumn == null
              ? write(table.read(), folder)
              : ParquetFiles.write(byDay(timeColumn, days), List.of(dayColumn()), folder.staging());
      if (!folder.outgoing().isEmpty() && !rerun.removesMissing()) {
        written = keepLostRows(folder, rerun, directory).orElse(written);
      }
      folder.publish();
      return written;
    }
  }

  /**
   * Handles rows of the old export that the table no longer has. It stops the run or, with {@code
   * --missing keep}, adds them to the staged files. Returns those files if it added to them.
   */
  private Optional<ParquetFiles> keepLostRows(OutputFolder folder, Rerun rerun, String directory)
      throws IOException {
    Column day =
        timeColumn == null
            ? lit("")
            : coalesce(to_date(Sql.column(timeColumn)).cast("string"), lit(Entries.NO_DAY));
    LostRows lostRows = new LostRows(spark, schema, key, day);
    List<Path> staged = folder.staged();
    List<Path> changed = lostRows.changed(folder.outgoing(), staged);
    boolean dayIsFixed = timeColumn != null && key.contains(timeColumn);
    if (dayIsFixed && rerun.missing() == Rerun.Missing.KEEP) {
      // A day that the table has lost entirely stays in place and is not read, so a long archive
      // costs nothing.
      List<String> stagedDays = staged.stream().map(LostRows::dayOf).toList();
      Predicate<Path> isStaged = entry -> stagedDays.contains(LostRows.dayOf(entry));
      changed.stream().filter(isStaged.negate()).forEach(folder::keep);
      changed = changed.stream().filter(isStaged).toList();
    }
    if (changed.isEmpty()) {
      return Optional.empty();
    }
    // Unless the time is part of the key, a row that left its day may have moved to any other.
    List<String> changedDays = changed.stream().map(LostRows::dayOf).toList();
    Dataset<Row> current =
        dayIsFixed || timeColumn == null
            ? lostRows.read(
                staged.stream()
                    .filter(entry -> changedDays.contains(LostRows.dayOf(entry)))
                    .toList())
            : table.read();
    Dataset<Row> lost =
        lostRows.absent(
            ParquetFiles.read(spark.read().option("mergeSchema", true), changed), current);
    Row amount = lost.agg(count(lit(1)), count_distinct(day)).first();
    if (amount.getLong(0) == 0) {
      return Optional.empty();
    }
    rerun.requireKeep(
        directory,
        Counts.of(amount.getLong(0), "row")
            + (timeColumn == null ? "" : " in " + Counts.of(amount.getLong(1), "day")));
    // The columns that the table has gained are null in these rows.
    return Optional.of(write(lost.unionByName(lostRows.read(List.of()), true), folder));
  }

  private ParquetFiles write(Dataset<Row> rows, OutputFolder folder) throws IOException {
    return timeColumn == null
        ? ParquetFiles.write(sorted(rows.hint("rebalance"), key), List.of(), folder.staging())
        : ParquetFiles.write(
            shuffledByDay(rows, timeColumn), List.of(dayColumn()), folder.staging());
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
    Optional<Integer> splits = splitsWithoutShuffle(table.read().where(inRange), time);
    if (splits.isEmpty()) {
      return shuffledByDay(table.read().where(inRange), timeColumn);
    }
    spark.conf().set(OPEN_FILES_SETTING, MOST_OPEN_FILES);
    Dataset<Row> rows = spark.read().option("splitCount", splits.get()).table(table.sqlName());
    return sorted(rows.where(inRange), key).withColumn(dayColumn(), to_date(time));
  }

  private Dataset<Row> shuffledByDay(Dataset<Row> rows, String timeColumn) {
    String day = dayColumn();
    spark.conf().set(OPEN_FILES_SETTING, 0);
    return sorted(
        Sql.rebalance(rows.withColumn(day, to_date(Sql.column(timeColumn))), day),
        Stream.concat(Stream.of(day), key.stream()).toList());
  }

  /**
   * The number of tasks for an export without a shuffle, or nothing if it should shuffle. SSTables
   * are read in key order, so each task can keep a file open for every day and needs no sort. That
   * pays only for few days with many rows each.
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

  private static Dataset<Row> sorted(Dataset<Row> rows, List<String> columns) {
    return rows.sortWithinPartitions(LostRows.comparable(rows, columns));
  }
}
