package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.KEYSPACE;
import static io.colonnade.benchmarks.Simulated.WIDE;

import io.colonnade.benchmarks.Stopwatch.Work;
import io.colonnade.connector.Maintenance;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.Folders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Writes of the wide table to a cluster. The writers read it from Parquet, and that time counts.
 */
final class LoadSuite {
  private static final String TARGET = "written";

  private LoadSuite() {}

  static void run(Bench bench) {
    Dataset<Row> rows = bench.inputs().parquet(WIDE);
    CassandraNode node = bench.node();
    // Each write is long and timed once, so both writers and the server warm up on a part. It
    // takes millions of rows and a flush, or the first writer pays for the server's compiler.
    Dataset<Row> part = rows.sample(0.4, 1);
    emptyTable(node);
    write(part, Bench.OURS, node);
    if (bench.hasPeers()) {
      write(part, Bench.SCC, node);
    }
    node.flush(KEYSPACE, TARGET);
    Path out = bench.scratch("sstables");
    Path files = out.resolve(KEYSPACE).resolve(WIDE.table());
    ScratchTable store = new ScratchTable(bench.spark(), bench.scratch("staging"), WIDE);
    List<Result> results = new ArrayList<>();
    Work overCql = new Work(() -> emptyTable(node), () -> write(rows, Bench.OURS, node));
    Runnable clear =
        () -> {
          emptyTable(node);
          store.recreate();
          Folders.delete(out);
        };
    Runnable load = () -> node.importSSTables(KEYSPACE, TARGET, files, false);
    Runnable direct =
        () -> {
          rows.write()
              .format(Bench.OURS)
              .option("sstables", "nb")
              .option("cql", WIDE.createTable(WIDE.table()))
              .mode("append")
              .save(out.toString());
          load.run();
        };
    Runnable staged =
        () -> {
          store.append(rows);
          Maintenance.sstables(bench.spark(), store.name(), out.toString(), "nb");
          load.run();
        };
    time(bench, "wide over CQL", overCql, 2, results);
    time(bench, "wide as SSTables, then import", new Work(clear, direct), 8, results);
    time(bench, "wide into a store, then sstables and import", new Work(clear, staged), 8, results);
    if (!bench.hasPeers() || results.isEmpty()) {
      results.forEach(result -> Report.alone(result.name(), result.timing()));
      return;
    }
    Timing scc =
        bench.race(new Work(() -> emptyTable(node), () -> write(rows, Bench.SCC, node))).get(0);
    results.forEach(ours -> Report.ratio(ours.name(), ours.timing(), "SCC", scc, ours.target()));
  }

  private record Result(String name, Timing timing, double target) {}

  private static void time(Bench bench, String name, Work work, double target, List<Result> into) {
    if (bench.wants(name)) {
      into.add(new Result(name, bench.race(work).get(0), target));
      bench.check(
          TimedQuery.SCAN, WIDE, bench.files(List.of(bench.node().snapshot(KEYSPACE, TARGET))));
    }
  }

  private static void write(Dataset<Row> rows, String format, CassandraNode node) {
    rows.write()
        .format(format)
        .options(node.settings())
        .option("keyspace", KEYSPACE)
        .option("table", TARGET)
        .mode("append")
        .save();
  }

  /** Compaction is off, or what one writer left to do would be charged to the next. */
  private static void emptyTable(CassandraNode node) {
    node.execute("DROP TABLE IF EXISTS " + KEYSPACE + "." + TARGET);
    node.execute(WIDE.createTable(TARGET));
    node.disableCompaction(KEYSPACE, TARGET);
  }
}
