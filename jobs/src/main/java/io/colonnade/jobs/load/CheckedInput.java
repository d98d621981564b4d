package io.colonnade.jobs.load;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.max_by;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.when;

import io.colonnade.jobs.ingest.BadLine;
import io.colonnade.jobs.ingest.SplitItems;
import io.colonnade.jobs.ingest.formats.InputFiles;
import io.colonnade.jobs.ingest.time.TimeParser;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.table.InternalRows;
import io.colonnade.storage.ColonnadeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;
import org.jspecify.annotations.Nullable;

/** Files whose rows fit a table. Closing it frees what the executors keep. */
public final class CheckedInput implements AutoCloseable {
  private final SparkSession spark;
  private final LoadPass pass;
  private final LoadSettings settings;
  private final Target target;
  private final Findings total;
  private final Dataset<Row> good;
  private final long distinct;
  private final long staticConflicts;

  private CheckedInput(SparkSession spark, LoadPass pass, LoadSettings settings) {
    this.spark = spark;
    this.pass = pass;
    this.settings = settings;
    target = settings.target();
    total = Findings.sum(pass.findings().stream());
    if (total.firstBadLine != null && !settings.keepRejects()) {
      throw pass.places().refusal(total.firstBadLine, total.records > total.badLines);
    }
    List<Findings> byFile = pass.byFile();
    for (int i = 0; i < byFile.size(); i++) {
      requireWhole(pass.files().get(i), byFile.get(i));
    }
    JavaRDD<RowBatch> batches = SplitItems.only(RowBatch.class, pass.items());
    good =
        InternalRows.toDataFrame(
            spark, batches.flatMap(RowBatch::rows), SplitLoader.schema(target));
    long rows = total.records - total.badLines;
    distinct =
        KeyHashes.allDiffer(batches.map(RowBatch::keyHashes), rows)
            ? rows
            : good.select(SplitLoader.KEY).distinct().count();
    staticConflicts = countStaticConflicts();
  }

  /**
   * Reads files, folders and globs.
   *
   * @throws ColonnadeException at the first bad line, unless those are kept
   */
  public static CheckedInput read(SparkSession spark, List<String> paths, LoadSettings settings) {
    TimeParser.check(settings.timeFormat());
    Configuration hadoop = spark.sessionState().newHadoopConf();
    List<LoadFile> files =
        InputFiles.find(
            paths, hadoop, (path, length) -> LoadFile.recognise(path, length, hadoop, settings));
    LoadPass pass = LoadPass.run(spark, hadoop, files, settings);
    for (files = pass.corrected(); !files.equals(pass.files()); files = pass.corrected()) {
      pass.items().unpersist(false);
      pass = LoadPass.run(spark, hadoop, files, settings);
    }
    try {
      return new CheckedInput(spark, pass, settings);
    } catch (ColonnadeException e) {
      pass.items().unpersist(false);
      throw e;
    }
  }

  private static void requireWhole(LoadFile file, Findings found) {
    found.dateOrder.requireSettled(file.whole().name());
    if (file.footer() != null && file.footer().rows() != found.records) {
      throw new ColonnadeException(
          "Spark read %d of the %d rows of %s. It skips a file whose name starts with _ or a dot"
              .formatted(found.records, file.footer().rows(), file.whole().name()));
    }
  }

  /** The partitions whose lines give a static column more than one value. */
  private long countStaticConflicts() {
    return total.filled.stream()
        .filter(target.check()::isStatic)
        .mapToObj(column -> col(SplitLoader.alias(column)).cast("string"))
        .map(value -> min(value).notEqual(max(value)))
        .reduce(Column::or)
        .map(
            differs ->
                good.groupBy(SplitLoader.PARTITION)
                    .agg(differs.as("differs"))
                    .where("differs")
                    .count())
        .orElse(0L);
  }

  public long stored() {
    return distinct;
  }

  public long badLines() {
    return total.badLines;
  }

  private long repeated() {
    return total.records - total.badLines - distinct;
  }

  /** One row for each key, with the last value that the input has for each column. */
  public Dataset<Row> rows() {
    int[] columns =
        target.all().filter(i -> total.filled.get(i) || target.check().isKey(i)).toArray();
    Dataset<Row> rows = good;
    for (int column : columns) {
      if (staticConflicts > 0 && target.check().isStatic(column)) {
        rows =
            rows.withColumn(
                SplitLoader.alias(column),
                last(column).over(Window.partitionBy(SplitLoader.PARTITION)));
      }
    }
    if (repeated() > 0) {
      Column[] last =
          Arrays.stream(columns)
              .mapToObj(i -> last(i).as(SplitLoader.alias(i)))
              .toArray(Column[]::new);
      rows = rows.groupBy(SplitLoader.KEY).agg(last[0], Arrays.copyOfRange(last, 1, last.length));
    }
    return rows.select(
        Arrays.stream(columns)
            .mapToObj(i -> col(SplitLoader.alias(i)).as(target.names().get(i)))
            .toArray(Column[]::new));
  }

  private static Column last(int column) {
    Column value = col(SplitLoader.alias(column));
    return max_by(value, when(value.isNotNull(), col(SplitLoader.POSITION)));
  }

  /** The bad lines: file, line, reason and text. */
  public Dataset<Row> rejects() {
    return pass.places().rejects(spark, SplitItems.only(BadLine.class, pass.items()));
  }

  /** What was taken, assumed and changed, for a person to check. */
  public List<String> report(boolean dryRun, @Nullable String rejects) {
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "Read %s, %s %,d in %s, skipped %,d",
            Counts.of(total.records, "row"),
            dryRun ? "would store" : "stored",
            distinct,
            target.name(),
            total.records - distinct));
    if (total.zoneAssumed) {
      lines.add("  times without an offset taken as " + settings.zone() + "; --zone names another");
    }
    List<String> key =
        target.all().filter(target.check()::isKey).mapToObj(target.names()::get).toList();
    List<String> empty =
        target.all().filter(i -> !total.filled.get(i)).mapToObj(target.names()::get).toList();
    long titles =
        pass.files().stream()
            .map(LoadFile::header)
            .mapToLong(header -> header == null ? 0 : header.firstLine() - 1)
            .sum();
    detail(lines, titles, "line", "above the header skipped");
    detail(lines, total.repeatedHeaders, "line", "equal to the header skipped");
    detail(
        lines,
        repeated(),
        "row",
        "with a repeated "
            + String.join(", ", key)
            + " merged; the last value in the input is kept");
    detail(
        lines,
        staticConflicts,
        "partition",
        "with several values of a static column; the last is kept");
    detail(
        lines, total.badLines, "bad line", dryRun ? "skipped" : "skipped and kept in " + rejects);
    detail(lines, total.markers, "value", "such as NA or NULL taken as empty");
    detail(lines, total.trimmed, "text", "trimmed of spaces; quotes keep them");
    detail(lines, total.rounded, "number", "rounded to the digits of a float or double");
    detail(lines, total.truncated, "time", "truncated to milliseconds");
    detail(
        lines,
        distinct == 0 ? 0 : empty.size(),
        "column",
        "without a value in the input: " + Target.shown(empty));
    return lines;
  }

  private static void detail(List<String> lines, long number, String noun, String fate) {
    if (number > 0) {
      lines.add("  " + Counts.of(number, noun) + " " + fate);
    }
  }

  @Override
  public void close() {
    pass.items().unpersist(false);
  }
}
