package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.NARROW;
import static io.colonnade.benchmarks.Simulated.WIDE;

import io.colonnade.benchmarks.Stopwatch.Work;
import io.colonnade.storage.testing.Downloads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * SQL queries on Cassandra's files, beside native engines on a sorted Parquet copy. It runs in a
 * child JVM on the Spark that Comet is built for.
 */
public final class NativeSuite {
  private static final String SPARK = "org.apache.spark:spark-sql_2.13:4.1.2";
  private static final String COMET = "org.apache.datafusion:comet-spark-spark4.1_2.13:1.2.0";
  private static final Map<String, String> COMET_SETTINGS =
      Map.of(
          "spark.plugins", "org.apache.spark.CometPlugin",
          "spark.shuffle.manager",
              "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
          "spark.memory.offHeap.enabled", "true",
          "spark.memory.offHeap.size", "4g");

  private static final TimedQuery MEDIAN =
      new TimedQuery(
          "median", "SELECT {key}, percentile({value}, 0.5) FROM {table} GROUP BY {key}");
  private static final TimedQuery MOVING =
      new TimedQuery(
          "moving",
          "SELECT * FROM (SELECT {key}, time, avg({value}) OVER (PARTITION BY {key} ORDER BY time"
              + " ROWS 11 PRECEDING) AS mean FROM {table}) WHERE mean > 115");

  private final Bench bench;

  private NativeSuite(Bench bench) {
    this.bench = bench;
  }

  static void run(Bench bench) {
    // Making the inputs needs this JVM's class path.
    for (Simulated table : List.of(WIDE, NARROW)) {
      bench.inputs().snapshot(table);
      bench.inputs().parquetFolder(table);
    }
    List<String> classPath = new ArrayList<>(Downloads.classPath(SPARK));
    classPath.add(Downloads.jar(COMET));
    ChildJvm.classPath().stream().filter(jar -> !jar.contains("2.12")).forEach(classPath::add);
    ChildJvm.run("6g", classPath, NativeSuite.class, bench.arguments());
  }

  /** The child's entry point. Takes the options of the command line. */
  public static void main(String[] arguments) {
    COMET_SETTINGS.forEach(System::setProperty);
    try (Bench bench = new Bench(Benchmarks.parse(arguments))) {
      new NativeSuite(bench).queries();
    }
  }

  private void queries() {
    Report.columns(
        List.of(
            "Query", "Colonnade", "With Comet on", "Comet", "DuckDB", "Against Comet", "Target"));
    compare(WIDE, TimedQuery.SCAN, 1);
    compare(WIDE, TimedQuery.HOURLY, 2);
    compare(WIDE, TimedQuery.PER_PET, 2);
    compare(WIDE, TimedQuery.WINDOW, 8);
    compare(WIDE, TimedQuery.ONE_HOUR, 2);
    compare(WIDE, TimedQuery.LATEST, 4);
    compare(WIDE, TimedQuery.COUNT, 0.7);
    compare(TimedQuery.COUNT.label(WIDE) + " on a store", WIDE, this::store, TimedQuery.COUNT, 1);
    compare(WIDE, MEDIAN, 2);
    compare(WIDE, MOVING, 8);
    compare(NARROW, TimedQuery.SCAN, 1);
    compare(NARROW, TimedQuery.PER_PET, 2);
    compare(NARROW, TimedQuery.LATEST, 2);
  }

  private Path store() {
    Path store = bench.scratch("store");
    useComet(false);
    bench.command("copy", "--snapshot", bench.inputs().snapshot(WIDE), "--to-store", store);
    return store.resolve(Simulated.KEYSPACE).resolve(WIDE.table());
  }

  private void compare(Simulated table, TimedQuery query, double target) {
    compare(query.label(table), table, () -> bench.inputs().snapshot(table), query, target);
  }

  private void compare(
      String name, Simulated table, Supplier<Path> files, TimedQuery query, double target) {
    if (!bench.wants(name)) {
      return;
    }
    Dataset<Row> rows = bench.files(List.of(files.get()));
    Work ours = work(query, table, rows, false);
    Work oursWithComet = work(query, table, rows, true);
    if (!bench.hasPeers()) {
      List<Timing> timings = bench.race(ours, oursWithComet);
      Report.row(name, timings.get(0).toString(), timings.get(1).toString(), "", "", "", "");
      return;
    }
    Dataset<Row> parquet = bench.inputs().parquet(table);
    useComet(true);
    if (!query.on(table, parquet).queryExecution().executedPlan().toString().contains("Comet")) {
      throw new IllegalStateException("Comet does not run " + name);
    }
    bench.check(query, table, rows);
    DuckDb duckDb = bench.duckDb();
    duckDb.read(bench.inputs().parquetFolder(table));
    useComet(false);
    Bench.require(duckDb.count(query.sql(table)), query.on(table, rows).count());
    List<Timing> timings =
        bench.race(
            ours,
            oursWithComet,
            work(query, table, parquet, true),
            new Work(() -> duckDb.run(query.sql(table))));
    List<String> cells = new ArrayList<>(List.of(name));
    timings.forEach(timing -> cells.add(timing.toString()));
    cells.add(Report.multiple(timings.get(2).seconds() / timings.get(0).seconds()));
    cells.add(Report.target(target));
    Report.row(cells.toArray(String[]::new));
  }

  private Work work(TimedQuery query, Simulated table, Dataset<Row> rows, boolean comet) {
    return new Work(() -> useComet(comet), () -> query.run(table, rows));
  }

  private void useComet(boolean enabled) {
    bench.spark().conf().set("spark.comet.enabled", enabled);
  }
}
