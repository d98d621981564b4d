package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.EVENTS;
import static io.colonnade.benchmarks.Simulated.NARROW;
import static io.colonnade.benchmarks.Simulated.WIDE;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.xxhash64;

import io.colonnade.benchmarks.Stopwatch.Work;
import io.colonnade.connector.Maintenance;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Writing a store. Our input is read from Parquet, and that time counts; Cassandra's writer is
 * always handed its rows from memory and sorted, so every comparison uses the same time for it.
 */
final class StoreSuite {
  private static final String PEER = "CQLSSTableWriter, sorted input";
  private static final Duration WARM_UP = Duration.ofSeconds(9);
  private static final int SMALL_COMMITS = 1_000;

  private final Bench bench;
  private final Map<Simulated, Timing> peerTimings = new EnumMap<>(Simulated.class);

  private StoreSuite(Bench bench) {
    this.bench = bench;
  }

  static void run(Bench bench) {
    StoreSuite suite = new StoreSuite(bench);
    suite.warmUp();
    suite.write("wide into a store", WIDE, () -> bench.inputs().parquet(WIDE), 4);
    suite.write("wide, in time order", WIDE, suite::inTimeOrder, 2);
    suite.write("wide, shuffled", WIDE, suite::shuffled, 2);
    suite.write("narrow into a store", NARROW, () -> bench.inputs().parquet(NARROW), 2);
    suite.write("events into a store", EVENTS, () -> bench.inputs().parquet(EVENTS), 2);
    suite.compact("compacting wide, shuffled");
    suite.export("wide from a store to sstables");
    suite.smallCommits("scan after 1,000 small commits");
  }

  /** Warms up for as long as the peer's untimed first run, since the compiler shares the cores. */
  private void warmUp() {
    ScratchTable store = scratch(WIDE);
    Dataset<Row> rows = bench.inputs().parquet(WIDE);
    for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP.toNanos(); ) {
      store.recreate();
      store.append(rows);
    }
  }

  private Dataset<Row> inTimeOrder() {
    return bench.inputs().parquet(WIDE, "by-time", col("time"), col("pet_chip_id"));
  }

  private Dataset<Row> shuffled() {
    return bench.inputs().parquet(WIDE, "shuffled", xxhash64(col("time"), col("pet_chip_id")));
  }

  private void write(String name, Simulated table, Supplier<Dataset<Row>> input, double target) {
    if (bench.wants(name)) {
      Dataset<Row> rows = input.get();
      ScratchTable store = scratch(table);
      report(name, table, new Work(store::recreate, () -> store.append(rows)), target);
      bench.check(TimedQuery.SCAN, table, store.read());
    }
  }

  private void compact(String name) {
    if (bench.wants(name)) {
      Dataset<Row> rows = shuffled();
      ScratchTable store = scratch(WIDE);
      store.recreate();
      store.append(rows);
      report(name, WIDE, new Work(store.checkpoint(), store::compact), 4);
      bench.check(TimedQuery.SCAN, WIDE, store.read());
    }
  }

  private void export(String name) {
    if (bench.wants(name)) {
      ScratchTable store = scratch(WIDE);
      store.recreate();
      store.append(bench.inputs().parquet(WIDE));
      Path out = bench.scratch("sstables");
      Runnable export =
          () -> Maintenance.sstables(bench.spark(), store.name(), out.toString(), "nb");
      report(name, WIDE, new Work(() -> bench.scratch("sstables"), export), 4);
      Path files = out.resolve(Simulated.KEYSPACE).resolve(WIDE.table());
      bench.check(TimedQuery.SCAN, WIDE, bench.files(List.of(files)));
    }
  }

  /** Each commit holds five readings of every pet, as a stream's micro-batch would. */
  private void smallCommits(String name) {
    if (!bench.wants(name)) {
      return;
    }
    ScratchTable many = scratch(WIDE);
    ScratchTable one = new ScratchTable(bench.spark(), bench.scratch("one-commit"), WIDE);
    many.recreate();
    one.recreate();
    for (int commit = 0; commit < SMALL_COMMITS; commit++) {
      many.appendReadings(200, 5 * commit, 5 * commit + 5);
    }
    one.appendReadings(200, 0, 5 * SMALL_COMMITS);
    TimedQuery.SCAN.check(WIDE, many.read(), one.read());
    bench.compare(
        name,
        new Work(() -> TimedQuery.SCAN.run(WIDE, many.read())),
        "The same million rows in one commit",
        new Work(() -> TimedQuery.SCAN.run(WIDE, one.read())),
        0.5);
  }

  private ScratchTable scratch(Simulated table) {
    return new ScratchTable(bench.spark(), bench.scratch("writes"), table);
  }

  private void report(String name, Simulated table, Work ours, double target) {
    Timing timing = bench.race(ours).get(0);
    bench.compare(name, timing, PEER, () -> peerTimings.computeIfAbsent(table, this::peer), target);
  }

  private Timing peer(Simulated table) {
    Path folder = bench.scratch("cassandra");
    return Timing.ofChild(bench.inputs().writeSSTables(table, Arrangement.ONE_FILE, folder, 2));
  }
}
