package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.KEYSPACE;
import static org.apache.spark.sql.functions.col;

import io.colonnade.benchmarks.Stopwatch.Work;
import io.colonnade.connector.ColonnadeCatalog;
import io.colonnade.connector.Maintenance;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The changes of a table in which every row of one partition in a hundred has a new value. */
final class ChangesSuite {
  private static final int ONE_IN = 100;
  private static final int WARM_UP_RUNS = 40;
  private static final double CHANGES_AGAINST_SCAN = 5;

  /** A comparison may take one and a half times as long as scanning both sides. */
  private static final double DIFF_AGAINST_SCANS = 0.67;

  private final Bench bench;
  private final SparkSession spark;
  private final Simulated table;

  private ChangesSuite(Bench bench, Simulated table) {
    this.bench = bench;
    this.table = table;
    spark = bench.spark();
  }

  static void run(Bench bench) {
    for (Simulated table : List.of(Simulated.WIDE, Simulated.NARROW)) {
      new ChangesSuite(bench, table).run();
    }
  }

  private void run() {
    String changes = table.table() + ": changes after 1% of the partitions were written";
    String diff = table.table() + ": diff of two snapshots that share no file";
    if (!bench.wants(changes) && !bench.wants(diff)) {
      return;
    }
    String before = snapshot("before", bench.inputs().snapshot(table));
    ScratchTable store = new ScratchTable(spark, bench.scratch("changes-" + table.table()), table);
    Maintenance.copy(spark, before, store.name());
    long updated = rewrite(store);

    Supplier<Dataset<Row>> since =
        () -> spark.read().option("changesSince", 1).table(store.name() + ".changes");
    // Spark's planner is most of so short a query, and needs many runs to be compiled.
    for (int run = 0; run < WARM_UP_RUNS; run++) {
      discard(since.get());
    }
    compare(changes, since, updated, "A scan", List.of(store.name()), CHANGES_AGAINST_SCAN);

    if (bench.wants(diff)) {
      Path out = bench.scratch("changed");
      Maintenance.sstables(spark, store.name(), out.toString(), "nb");
      String after = snapshot("after", out.resolve(KEYSPACE).resolve(table.table()));
      Supplier<Dataset<Row>> from =
          () -> spark.read().option("changesFrom", before).table(after + ".diff");
      compare(diff, from, updated, "Scanning both", List.of(before, after), DIFF_AGAINST_SCANS);
    }
  }

  /** Returns the number of rows that changed. */
  private long rewrite(ScratchTable store) {
    long partitions = bench.inputs().rows(table) / table.rowsEach();
    Object[] keys =
        IntStream.iterate(0, i -> i < partitions, i -> i + ONE_IN)
            .mapToObj(i -> table.key(i).get(0).toString())
            .toArray();
    String value = table.measure().name();
    store.append(
        store.read().where(col(table.keyNames()).isin(keys)).withColumn(value, col(value).plus(1)));
    return (long) keys.length * table.rowsEach();
  }

  private void compare(
      String name,
      Supplier<Dataset<Row>> changes,
      long updated,
      String peer,
      List<String> scanned,
      double target) {
    if (bench.wants(name)) {
      // An update has two images.
      Bench.require(2 * updated, changes.get().count());
      bench.compare(
          name,
          new Work(() -> discard(changes.get())),
          peer,
          new Work(() -> scanned.forEach(side -> discard(spark.table(side)))),
          target);
    }
  }

  /** Names one table's folder in a catalog of its own. */
  private String snapshot(String side, Path folder) {
    String catalog = side + "_" + table.table();
    spark.conf().set("spark.sql.catalog." + catalog, ColonnadeCatalog.class.getName());
    spark.conf().set("spark.sql.catalog." + catalog + ".path", folder.toString());
    return catalog + "." + KEYSPACE + "." + table.table();
  }

  private static void discard(Dataset<Row> rows) {
    rows.write().format("noop").mode("append").save();
  }
}
