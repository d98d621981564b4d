package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.NARROW;
import static io.colonnade.benchmarks.Simulated.WIDE;
import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.date_trunc;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;

import io.colonnade.benchmarks.Stopwatch.Work;
import io.colonnade.storage.testing.Folders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The commands in a running Spark, beside DuckDB and the plainest Spark code for the same step. The
 * peers are given the schema, and neither find duplicates, sort nor divide by day.
 */
final class JobSuites {
  private static final String SCHEMA = "pet_chip_id string, time timestamp, heart_rate int";

  private final Bench bench;
  private final SparkSession spark;

  private JobSuites(Bench bench) {
    this.bench = bench;
    this.spark = bench.spark();
  }

  static void files(Bench bench) {
    JobSuites suite = new JobSuites(bench);
    suite.warmUp();
    suite.ingest(WIDE);
    suite.exportByDay();
    suite.analyses();
    suite.mainJob();
    suite.ingest(NARROW);
  }

  static void export(Bench bench) {
    String name = "export of wide from a snapshot";
    if (bench.wants(name)) {
      JobSuites suite = new JobSuites(bench);
      suite.warmUp();
      Path snapshot = bench.inputs().snapshot(WIDE);
      Path out = bench.scratch("ours");
      Work ours = work(out, to -> bench.command("export", "--snapshot", snapshot, "--out", to));
      Timing timing = bench.race(ours).get(0);
      suite.checkExport(out);
      bench.compare(name, timing, "SCC, table to Parquet", suite::sccToParquet, 5);
    }
  }

  /** Long runs are timed once, so both sides first load their classes on a small input. */
  private void warmUp() {
    Path csv = bench.inputs().shrunk(CommandSuite.SMALL).csv(WIDE);
    colonnadeJob(csv, bench.scratch("ours"));
    sparkJob(csv, bench.scratch("theirs"));
  }

  private Timing sccToParquet() {
    Dataset<Row> table = bench.cluster(Bench.SCC, WIDE);
    // A long run is timed once, so the server and the peer warm up here.
    write(table.limit(1_000_000), bench.scratch("theirs"));
    return bench.race(work(bench.scratch("theirs"), to -> write(table, to))).get(0);
  }

  private void ingest(Simulated table) {
    String name = "ingest of " + table.table() + " as CSV";
    if (bench.wants(name)) {
      Path csv = bench.inputs().csv(table);
      Path store = bench.scratch("ours");
      bench.compare(
          name,
          work(store, to -> bench.command("ingest", "--store", to, csv)),
          "DuckDB, CSV to Parquet",
          work(bench.scratch("theirs"), to -> bench.duckDb().csvToParquet(csv, to)),
          0.5);
      bench.check(TimedQuery.SCAN, table, bench.files(List.of(store.resolve("pets/heartrate_v2"))));
    }
  }

  private void exportByDay() {
    String name = "export of wide by day";
    if (bench.wants(name)) {
      Path snapshot = bench.inputs().snapshot(WIDE);
      Path out = bench.scratch("ours");
      bench.duckDb().read(bench.inputs().parquetFolder(WIDE));
      bench.compare(
          name,
          work(out, to -> bench.command("export", "--snapshot", snapshot, "--out", to)),
          "DuckDB, Parquet to Parquet",
          work(bench.scratch("theirs"), bench.duckDb()::exportByDay),
          1.5);
      checkExport(out);
    }
  }

  /** Each reads the same rows as a rollup, and may take twice as long. */
  private void analyses() {
    if (bench.wants("daily and alerts of wide")) {
      List<Timing> timings =
          bench.race(
              analysis("rollup", "--every", "hour"),
              analysis("daily"),
              analysis("alerts", "--high", "1.3x", "--sustained", "30s"));
      Report.ratio("daily of wide", timings.get(1), "rollup", timings.get(0), 0.5);
      Report.ratio("alerts of wide", timings.get(2), "rollup", timings.get(0), 0.5);
    }
  }

  private Work analysis(String... words) {
    Path out = bench.scratch(words[0]);
    List<Object> arguments = new ArrayList<>(List.of(words));
    arguments.addAll(List.of("--snapshot", bench.inputs().snapshot(WIDE), "--out", out));
    return work(out, to -> bench.command(arguments.toArray()));
  }

  private void mainJob() {
    String name = "ingest, hourly rollup and export of wide";
    if (!bench.wants(name)) {
      return;
    }
    Path csv = bench.inputs().csv(WIDE);
    Path ours = bench.scratch("ours");
    Path theirs = bench.scratch("theirs");
    bench.compare(
        name,
        work(ours, to -> colonnadeJob(csv, to)),
        "Spark, CSV to Parquet and its rollup",
        work(theirs, to -> sparkJob(csv, to)),
        1);
    checkExport(ours.resolve("export"));
    if (bench.hasPeers()) {
      Dataset<Row> expected = read(theirs.resolve("hourly"));
      // The peer does not compute these two.
      Dataset<Row> found = read(ours.resolve("hourly")).drop("time_avg_rate", "hours_covered");
      Bench.require(expected.count(), found.count());
      Bench.require(0, expected.except(found).count());
    }
  }

  private void colonnadeJob(Path csv, Path to) {
    Path store = to.resolve("store");
    bench.command("ingest", "--store", store, csv);
    bench.command("rollup", "--store", store, "--every", "hour", "--out", to.resolve("hourly"));
    bench.command("export", "--store", store, "--out", to.resolve("export"));
  }

  private void sparkJob(Path csv, Path to) {
    csvToParquet(csv, to.resolve("export"));
    write(hourly(read(to.resolve("export"))), to.resolve("hourly"));
  }

  private void checkExport(Path folder) {
    bench.check(TimedQuery.SCAN, WIDE, read(folder).drop("day"));
  }

  private static Dataset<Row> hourly(Dataset<Row> readings) {
    String rate = "heart_rate";
    return readings
        .groupBy(col("pet_chip_id"), date_trunc("hour", col("time")).as("bucket"))
        .agg(count(rate).as("n"), min(rate).as("min"), max(rate).as("max"), avg(rate).as("avg"));
  }

  private void csvToParquet(Path csv, Path to) {
    write(spark.read().schema(SCHEMA).option("header", true).csv(csv.toString()), to);
  }

  private Dataset<Row> read(Path folder) {
    return spark.read().parquet(folder.toString());
  }

  private static void write(Dataset<Row> rows, Path to) {
    rows.write().parquet(to.toString());
  }

  private static Work work(Path output, Consumer<Path> write) {
    return new Work(() -> Folders.delete(output), () -> write.accept(output));
  }
}
