package io.colonnade.benchmarks;

import io.colonnade.benchmarks.Stopwatch.Work;
import io.colonnade.jobs.Colonnade;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.Folders;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** What the suites share: the options, the inputs, and Spark and Cassandra, started on demand. */
final class Bench implements AutoCloseable {
  static final String OURS = "colonnade";
  static final String SCC = "org.apache.spark.sql.cassandra";

  private final Benchmarks options;
  private final Inputs inputs;
  private final Path scratch = Folders.temporary();
  private final Set<Simulated> loaded = EnumSet.noneOf(Simulated.class);
  private @Nullable SparkSession spark;
  private @Nullable CassandraNode node;
  private @Nullable DuckDb duckDb;

  Bench(Benchmarks options) {
    this.options = options;
    this.inputs = new Inputs(options.data, options.shrink, this::spark);
  }

  Inputs inputs() {
    return inputs;
  }

  List<String> arguments() {
    return options.arguments();
  }

  int runs() {
    return options.runs;
  }

  boolean wants(String name) {
    return options.only.matcher(name).find();
  }

  boolean hasPeers() {
    return !options.noPeers;
  }

  /** A path that does not exist yet; what was written under that name before is deleted. */
  Path scratch(String name) {
    Path path = scratch.resolve(name);
    Folders.delete(path);
    return path;
  }

  SparkSession spark() {
    if (spark == null) {
      spark = startSpark(scratch);
    }
    return spark;
  }

  static SparkSession startSpark(Path scratch) {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.extensions", "io.colonnade.connector.ColonnadeExtensions")
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.warehouse.dir", scratch.resolve("warehouse").toString())
        // These two favour the peers: no shuffle task is idle, and Parquet has statistics on times.
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
        .getOrCreate();
  }

  CassandraNode node() {
    if (node == null) {
      node = CassandraNode.builder().fullSpeed().format("oa").start();
      node.createKeyspace(Simulated.KEYSPACE);
    }
    return node;
  }

  DuckDb duckDb() {
    if (duckDb == null) {
      duckDb = new DuckDb();
    }
    return duckDb;
  }

  /** Runs a command in the running Spark. */
  void command(Object... arguments) {
    SparkSession session = spark();
    StringWriter printed = new StringWriter();
    PrintWriter out = new PrintWriter(printed);
    String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
    if (Colonnade.run(out, out, words) != 0) {
      throw new IllegalStateException(printed.toString());
    }
    SparkSession.setActiveSession(session);
  }

  Dataset<Row> files(List<Path> folders) {
    return spark()
        .read()
        .format(OURS)
        .load(folders.stream().map(Path::toString).toArray(String[]::new));
  }

  /** Reads a table from the node through a connector. Its first use imports the table's file. */
  Dataset<Row> cluster(String format, Simulated table, String... settings) {
    if (loaded.add(table)) {
      node().execute(table.createTable(table.table()));
      node().importSSTables(Simulated.KEYSPACE, table.table(), inputs.snapshot(table), false);
      node().refreshSizeEstimates();
      // The driver of an open SCC session learns of a new table a second late.
      LockSupport.parkNanos(Duration.ofSeconds(3).toNanos());
    }
    var reader = spark().read().format(format).options(node().settings());
    for (int i = 0; i < settings.length; i += 2) {
      reader = reader.option(settings[i], settings[i + 1]);
    }
    return reader.option("keyspace", Simulated.KEYSPACE).option("table", table.table()).load();
  }

  List<Timing> race(Work... contenders) {
    return new Stopwatch(options.runs, () -> node == null ? Duration.ZERO : node.cpuTime())
        .race(List.of(contenders));
  }

  /** Times our work in turns with a peer's, and reports the ratio. */
  void compare(String name, Work ours, String peer, Work theirs, double target) {
    if (hasPeers()) {
      List<Timing> timings = race(ours, theirs);
      Report.ratio(name, timings.get(0), peer, timings.get(1), target);
    } else {
      Report.alone(name, race(ours).get(0));
    }
  }

  /** Reports our time beside that of a peer that cannot take turns with us. */
  void compare(String name, Timing ours, String peer, Supplier<Timing> theirs, double target) {
    if (hasPeers()) {
      Report.ratio(name, ours, peer, theirs.get(), target);
    } else {
      Report.alone(name, ours);
    }
  }

  /** Checks our answer against Parquet's, and shows the plan if that was asked for. */
  void check(TimedQuery query, Simulated table, Dataset<Row> ours) {
    if (options.explain) {
      query.on(table, ours).explain();
    }
    if (hasPeers()) {
      query.check(table, ours, inputs.parquet(table));
    }
  }

  static void require(long expectedRows, long rows) {
    if (rows != expectedRows) {
      throw new IllegalStateException("Expected " + expectedRows + " rows, but found " + rows);
    }
  }

  @Override
  public void close() {
    if (spark != null) {
      spark.stop();
    }
    if (node != null) {
      node.close();
    }
    if (duckDb != null) {
      duckDb.close();
    }
  }
}
