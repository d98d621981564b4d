package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.NARROW;
import static io.colonnade.benchmarks.Simulated.WIDE;

import io.colonnade.benchmarks.Stopwatch.Work;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** SQL queries on a cluster, beside the Spark Cassandra Connector. */
final class QuerySuites {
  private QuerySuites() {}

  static void cluster(Bench bench) {
    if (bench.hasPeers()) {
      // Long queries are timed once, so the server and the peer warm up here. Colonnade warms up
      // when its answers are checked.
      TimedQuery.SCAN.run(WIDE, bench.cluster(Bench.SCC, WIDE).limit(2_000_000));
    }
    for (TimedQuery query : TimedQuery.values()) {
      onCluster(bench, WIDE, query, query.againstScc);
    }
    onCluster(bench, NARROW, TimedQuery.SCAN, 1.5);
    onCluster(bench, NARROW, TimedQuery.PER_PET, 1.5);
  }

  private static void onCluster(Bench bench, Simulated table, TimedQuery query, double target) {
    String name = query.label(table);
    if (!bench.wants(name)) {
      return;
    }
    Dataset<Row> rows = bench.cluster(Bench.OURS, table);
    bench.check(query, table, rows);
    Work ours = work(query, table, rows);
    Work scc = work(query, table, bench.cluster(Bench.SCC, table));
    if (table != WIDE || query != TimedQuery.SCAN || !bench.hasPeers()) {
      bench.compare(name, ours, "SCC", scc, target);
      return;
    }
    String tuned = "SCC, 10,000-row pages";
    Dataset<Row> largePages =
        bench.cluster(Bench.SCC, table, "spark.cassandra.input.fetch.sizeInRows", "10000");
    List<Timing> timings = bench.race(ours, scc, work(query, table, largePages));
    Report.ratio(name, timings.get(0), "SCC", timings.get(1), target);
    Report.ratio(name, timings.get(0), tuned, timings.get(2), 1);
    Report.ratio(
        name + ", client CPU",
        Timing.ofSeconds(timings.get(0).clientCpu()),
        tuned,
        Timing.ofSeconds(timings.get(2).clientCpu()),
        3);
  }

  static Work work(TimedQuery query, Simulated table, Dataset<Row> rows) {
    return new Work(() -> query.run(table, rows));
  }
}
