package io.colonnade.jobs.output;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.count_distinct;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.to_date;

import io.colonnade.jobs.parquet.DayFolders;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.jobs.table.Sql;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Replaces a folder's export of a table, without losing rows that only the folder still has. */
public final class Export {
  private final ExportRequest request;
  private final String directory;
  private final SparkSession spark;
  private final ExportRows rows;

  /** Checks the request against the table, and writes nothing yet. */
  public Export(ExportRequest request, String directory) {
    this.request = request;
    this.directory = directory;
    spark = request.table().catalog().spark();
    rows = new ExportRows(request);
  }

  /** Refuses to put a table's folder inside other output, whose readers would take its files. */
  public static void requireNoOutputAround(CatalogTable table, String root) throws IOException {
    String folder = table.name().folderIn(root);
    for (String around : List.of(root, folder.substring(0, folder.lastIndexOf('/')))) {
      String held = OutputFolder.definitionAt(table.catalog().spark(), around);
      if (!held.isEmpty()) {
        throw new ColonnadeException(
            "%s holds the %s. Pass another --out for a keyspace".formatted(around, held));
      }
    }
  }

  public CatalogTable table() {
    return request.table();
  }

  public String directory() {
    return directory;
  }

  /** Either all the requested days are replaced, or none. */
  public ParquetFiles write(Rerun rerun) throws IOException {
    try (OutputFolder folder =
        OutputFolder.open(
            spark, directory, request.definition(), rerun, request.days()::holdFolder)) {
      boolean checks = !folder.outgoing().isEmpty() && !rerun.removesMissing();
      if (checks) {
        requireComparable();
      }
      ParquetFiles written = rows.write(folder.staging());
      if (checks) {
        written = keepLostRows(folder, rerun).orElse(written);
      }
      folder.publish();
      return written;
    }
  }

  /** Lost rows are found by their keys and days, which the files must therefore have. */
  private void requireComparable() {
    List<String> absent =
        Stream.concat(table().primaryKey().stream(), Stream.ofNullable(request.timeColumn()))
            .distinct()
            .filter(column -> !request.written().contains(column))
            .toList();
    if (!absent.isEmpty()) {
      throw new ColonnadeException(
          ("Without the columns %s, nothing tells whether %s holds rows that the source no longer"
                  + " has. Nothing was changed. Pass --missing remove to replace them all")
              .formatted(absent, directory));
    }
  }

  /**
   * Handles rows of the old export that the table no longer has. It stops the run or, with {@code
   * --missing keep}, adds them to the staged files. Returns those files if it added to them.
   */
  private Optional<ParquetFiles> keepLostRows(OutputFolder folder, Rerun rerun) throws IOException {
    String timeColumn = request.timeColumn();
    List<String> key = table().primaryKey();
    Column day =
        timeColumn == null
            ? lit("")
            : coalesce(to_date(Sql.column(timeColumn)).cast("string"), lit(DayFolders.NO_DAY));
    LostRows lostRows = new LostRows(spark, schema(), key, day);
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
            : rows.selected();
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
    return Optional.of(
        rows.writeEarlier(lost.unionByName(lostRows.read(List.of()), true), folder.staging()));
  }

  private StructType schema() {
    StructType all = rows.selected().schema();
    return new StructType(request.written().stream().map(all::apply).toArray(StructField[]::new));
  }
}
