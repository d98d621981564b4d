package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.NARROW;

import io.colonnade.benchmarks.Stopwatch.Work;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.cassandra.execution.CassandraDirectJoinStrategy;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.JavaConverters;

/**
 * Joins of the narrow table with a Parquet file that names a fifth of its pets, 100,000 of them.
 */
final class JoinSuite {
  private static final int ONE_IN = 5;
  private static final String KEY = NARROW.keys().get(0).name();

  private JoinSuite() {}

  static void run(Bench bench) {
    SparkSession spark = bench.spark();
    int pets = (int) (bench.inputs().rows(NARROW) / NARROW.rowsEach() / ONE_IN);
    List<String> ids =
        IntStream.range(0, pets).mapToObj(i -> NARROW.key(ONE_IN * i).get(0).toString()).toList();
    String file = bench.scratch("keys").toString();
    spark.createDataset(ids, Encoders.STRING()).toDF(KEY).write().parquet(file);
    Dataset<Row> keys = spark.read().parquet(file);
    long rows = (long) pets * NARROW.rowsEach();

    String onFiles = "left join with a snapshot";
    if (bench.wants(onFiles)) {
      String folder = bench.inputs().snapshot(NARROW).toString();
      Dataset<Row> scanned =
          spark.read().format(Bench.OURS).option("directJoinSetting", "off").load(folder);
      Work ours = join(keys, spark.read().format(Bench.OURS).load(folder), "left", rows);
      bench.compare(onFiles, ours, "A scan", join(keys, scanned, "left", rows), 1);
    }
    if (bench.wants("join with a cluster")) {
      onCluster(bench, "join with a cluster", keys, rows);
    }
  }

  private static void onCluster(Bench bench, String name, Dataset<Row> keys, long rows) {
    Work ours =
        join(keys, bench.cluster(Bench.OURS, NARROW, "directJoinSetting", "on"), "inner", rows);
    if (!bench.hasPeers()) {
      Report.alone(name, bench.race(ours).get(0));
      return;
    }
    // This is the strategy that SCC's extensions install.
    var methods = bench.spark().experimental();
    var before = methods.extraStrategies();
    methods.extraStrategies_$eq(
        JavaConverters.asScalaBuffer(
            List.<SparkStrategy>of(new CassandraDirectJoinStrategy(bench.spark()))));
    Dataset<Row> theirs = bench.cluster(Bench.SCC, NARROW, "directJoinSetting", "on");
    if (!keys.join(theirs, KEY)
        .queryExecution()
        .executedPlan()
        .toString()
        .contains("Direct Join")) {
      throw new IllegalStateException("SCC did not plan a Direct Join");
    }
    List<Timing> timings = bench.race(ours, join(keys, theirs, "inner", rows));
    methods.extraStrategies_$eq(before);
    String peer = "SCC's Direct Join";
    Report.ratio(name, timings.get(0), peer, timings.get(1), 1);
    Report.ratio(
        name + ", client CPU",
        Timing.ofSeconds(timings.get(0).clientCpu()),
        peer,
        Timing.ofSeconds(timings.get(1).clientCpu()),
        2);
  }

  /** Every run reads all columns, and checks the number of rows. */
  private static Work join(Dataset<Row> keys, Dataset<Row> table, String type, long rows) {
    return new Work(
        () -> Bench.require(rows, keys.join(table, KEY, type).queryExecution().toRdd().count()));
  }
}
