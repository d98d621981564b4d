package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.NARROW;
import static io.colonnade.benchmarks.Simulated.ONE_PET;
import static io.colonnade.benchmarks.Simulated.WIDE;

import io.colonnade.benchmarks.Stopwatch.Work;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;

/** SQL queries on Cassandra's files, beside the same queries on a sorted Parquet copy. */
final class FilesSuite {

  private static final TimedQuery RUNNING_MAX =
      new TimedQuery(
          "running max",
          "SELECT {key}, time, max({value}) OVER (PARTITION BY {key} ORDER BY time"
              + " ROWS UNBOUNDED PRECEDING) FROM {table}");

  private static final TimedQuery TOP_BY_TIME =
      new TimedQuery(
          "top 100 by time", "SELECT * FROM {table} ORDER BY time DESC, {key} LIMIT 100");
  private static final TimedQuery TOP_BY_VALUE =
      new TimedQuery(
          "top 100 by value", "SELECT * FROM {table} ORDER BY {value} DESC, {key}, time LIMIT 100");
  private static final TimedQuery LATEST_ROW =
      new TimedQuery(
          "latest row of each pet",
          "SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY {key} ORDER BY time DESC) n"
              + " FROM {table}) WHERE n = 1");
  private static final TimedQuery VALUE_FILTER =
      new TimedQuery("value filter", "SELECT * FROM {table} WHERE {value} > 138");

  private static final TimedQuery JOIN =
      new TimedQuery("join with 500 pets", "SELECT * FROM {table} JOIN {list} USING ({key})");

  private FilesSuite() {}

  static void run(Bench bench) {
    for (TimedQuery query : TimedQuery.values()) {
      compare(bench, WIDE, query, query.againstParquet);
    }
    countBytes(bench);
    compare(bench, NARROW, TimedQuery.SCAN, 1);
    compare(bench, NARROW, TimedQuery.PER_PET, 2);
    for (TimedQuery query :
        List.of(
            RUNNING_MAX, TOP_BY_TIME, TOP_BY_VALUE, LATEST_ROW, VALUE_FILTER, TimedQuery.COUNT)) {
      compare(bench, WIDE, query, query.againstParquet);
    }
    compare(bench, NARROW, JOIN, JOIN.againstParquet);
    compare(bench, ONE_PET, TimedQuery.SCAN, 1);
    compare(bench, ONE_PET, TimedQuery.HOURLY, 1);
  }

  static void untuned(Bench bench) {
    for (Simulated table : List.of(Simulated.METERS, Simulated.EVENTS, Simulated.FIFTY)) {
      for (TimedQuery query : TimedQuery.values()) {
        compare(bench, table, query, 0.5);
      }
    }
  }

  private static void compare(Bench bench, Simulated table, TimedQuery query, double target) {
    if (bench.wants(query.label(table))) {
      Dataset<Row> ours = files(bench, table);
      Dataset<Row> parquet = bench.inputs().parquet(table);
      bench.check(query, table, ours);
      bench.compare(
          query.label(table),
          new Work(() -> query.run(table, ours)),
          "Parquet",
          new Work(() -> query.run(table, parquet)),
          target);
    }
  }

  /** What the scan's tasks read of data and indexes, as the Spark UI shows it. */
  private static void countBytes(Bench bench) {
    String name = TimedQuery.ONE_MINUTE.label(WIDE) + ", bytes read";
    if (bench.wants(name)) {
      Dataset<Row> slice = TimedQuery.ONE_MINUTE.on(WIDE, files(bench, WIDE));
      Bench.require(13, slice.collectAsList().size());
      SparkPlan scan = slice.queryExecution().executedPlan().collectLeaves().head();
      Report.limit(name, scan.longMetric("bytesRead").value() / 1e6, 1, "MB");
    }
  }

  private static Dataset<Row> files(Bench bench, Simulated table) {
    return bench.files(List.of(bench.inputs().snapshot(table)));
  }
}
