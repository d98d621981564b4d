package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.SimulatedRing.TABLE;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.spark.SparkEnv;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import scala.reflect.ClassTag$;

/** The same rows as backups of a small and of a large ring. */
public final class RingSuite {
  private static final SimulatedRing SMALL = new SimulatedRing(3);
  private static final SimulatedRing LARGE = new SimulatedRing(100);
  private static final int SPLITS = 400;
  private static final int FILES_OF_A_REPLICA_SET =
      SimulatedRing.REPLICAS * SimulatedRing.FILES.files();

  /** The large ring may take one and a half times as long. */
  private static final double TARGET = 0.67;

  private static final int COPIES = 50;

  /** About as many as 100 TB in an object store are cut into. */
  private static final int MANY_SPLITS = 8_000;

  private static final TimedQuery ONE_KEY =
      new TimedQuery("one key", "SELECT * FROM {table} WHERE {one}");

  private RingSuite() {}

  static void run(Bench bench) {
    for (TimedQuery query : List.of(TimedQuery.SCAN, ONE_KEY)) {
      if (bench.wants(query.label(TABLE))) {
        compare(bench, query);
      }
    }
    if (bench.wants("requests and bytes")) {
      System.out.printf("%n#### Requests and bytes%n%n");
      Report.columns(
          List.of(
              "Read",
              "Splits",
              "Requests",
              "For each split and file of a replica set",
              "Bytes",
              "Of quorum's"));
      for (SimulatedRing ring : List.of(SMALL, LARGE)) {
        long quorum = count(bench, ring, "quorum", SPLITS, 0);
        count(bench, ring, "one", SPLITS, quorum);
        count(bench, ring, "quorum", 4 * SPLITS, quorum);
      }
    }
    if (bench.wants("planning 50,000 files")) {
      Path many = bench.inputs().bucket(LARGE, COPIES);
      ChildJvm.run(
          "1g",
          RingSuite.class,
          List.of("" + bench.inputs().bucket(SMALL), "" + many, "" + bench.scratch("ring")));
    }
  }

  /** The child's entry point. Takes a small bucket, that of many files, and a new folder. */
  public static void main(String[] arguments) {
    try (SparkSession spark = Bench.startSpark(Path.of(arguments[2]))) {
      Planning.Counted.register(spark);
      // Spark's own start is not planning.
      plan(spark, arguments[0], SPLITS);
      long start = System.nanoTime();
      RDD<?> planned = plan(spark, arguments[1], MANY_SPLITS);
      long broadcast =
          SparkEnv.get()
              .closureSerializer()
              .newInstance()
              .serialize(planned, ClassTag$.MODULE$.apply(RDD.class))
              .remaining();
      double seconds = (System.nanoTime() - start) / 1e9;
      long heap = Usage.liveHeapWith(planned);
      Planning.Counted.takeRequests();
      plan(spark, "counted://" + arguments[1], MANY_SPLITS);

      System.out.printf("%n#### Planning 50,000 files (-Xmx1g)%n%n");
      Report.columns(
          List.of("Splits", "Planning (target: under 10 s)", "Live heap", "Broadcast", "Requests"));
      Report.row(
          Report.number(planned.getNumPartitions()),
          Timing.ofSeconds(seconds).toString(),
          Usage.megabytes(heap),
          Usage.megabytes(broadcast),
          Report.number(Planning.Counted.takeRequests()));
    }
  }

  private static void compare(Bench bench, TimedQuery query) {
    Dataset<Row> small = read(bench.spark(), "" + bench.inputs().bucket(SMALL), "quorum", SPLITS);
    Dataset<Row> large = read(bench.spark(), "" + bench.inputs().bucket(LARGE), "quorum", SPLITS);
    bench.check(query, TABLE, small);
    bench.check(query, TABLE, large);
    List<Timing> timings =
        bench.race(QuerySuites.work(query, TABLE, large), QuerySuites.work(query, TABLE, small));
    Report.ratio(
        query.label(TABLE) + ", 100 nodes", timings.get(0), "3 nodes", timings.get(1), TARGET);
  }

  /** Reports what a scan's tasks read of data and indexes, and returns the bytes. */
  private static long count(
      Bench bench, SimulatedRing ring, String replicas, int splits, long quorum) {
    Dataset<Row> rows = read(bench.spark(), "" + bench.inputs().bucket(ring), replicas, splits);
    RDD<?> planned = rows.queryExecution().toRdd();
    Bench.require(bench.inputs().rows(TABLE), planned.count());
    SparkPlan scan = rows.queryExecution().executedPlan().collectLeaves().head();
    long requests = scan.longMetric("requests").value();
    long bytes = scan.longMetric("bytesRead").value();
    double each = (double) requests / planned.getNumPartitions() / FILES_OF_A_REPLICA_SET;
    Report.row(
        ring.nodes() + " nodes, " + replicas,
        Report.number(planned.getNumPartitions()),
        Report.number(requests),
        String.format(Locale.ROOT, "%.1f", each),
        Usage.megabytes(bytes),
        quorum == 0 ? "" : String.format(Locale.ROOT, "%.2f", (double) bytes / quorum));
    return bytes;
  }

  private static RDD<?> plan(SparkSession spark, String bucket, int splits) {
    RDD<?> planned = read(spark, bucket, "quorum", splits).queryExecution().toRdd();
    planned.partitions();
    return planned;
  }

  private static Dataset<Row> read(SparkSession spark, String bucket, String replicas, int splits) {
    return spark
        .read()
        .format(Bench.OURS)
        .option("snapshot", SimulatedRing.BACKUP)
        .option("keyspace", Simulated.KEYSPACE)
        .option("table", TABLE.table())
        .option("replicas", replicas)
        .option("splitCount", splits)
        .load(bucket);
  }
}
