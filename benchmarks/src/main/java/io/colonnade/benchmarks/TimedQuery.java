package io.colonnade.benchmarks;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A query on any of the simulated tables, with its target against Parquet and against SCC. */
final class TimedQuery {
  static final TimedQuery SCAN = new TimedQuery("scan", "SELECT * FROM {table}", 1.3, 2);
  static final TimedQuery HOURLY =
      new TimedQuery(
          "hourly",
          "SELECT {key}, date_trunc('hour', time), avg({value}), min({value}), max({value})"
              + " FROM {table} GROUP BY {key}, date_trunc('hour', time)",
          4,
          2);
  static final TimedQuery PER_PET =
      new TimedQuery(
          "per-pet", "SELECT {key}, avg({value}), count(*) FROM {table} GROUP BY {key}", 3, 2);
  static final TimedQuery WINDOW =
      new TimedQuery(
          "window",
          "SELECT {key}, time, {value} - lag({value}) OVER (PARTITION BY {key} ORDER BY time)"
              + " FROM {table}",
          4,
          2);
  static final TimedQuery ONE_HOUR =
      new TimedQuery(
          "one-hour", "SELECT * FROM {table} WHERE time >= '{from}' AND time < '{hour}'", 2, 2);
  static final TimedQuery LATEST =
      new TimedQuery("latest", "SELECT {key}, max(time) FROM {table} GROUP BY {key}", 5, 30);
  static final TimedQuery ONE_MINUTE =
      new TimedQuery(
          "one-minute",
          "SELECT * FROM {table} WHERE {one} AND time >= '{from}' AND time <= '{minute}'",
          1,
          1);

  static final TimedQuery COUNT = new TimedQuery("count(*)", "SELECT count(*) FROM {table}");

  private static final int LISTED_KEYS = 500;

  private final String name;
  private final String template;
  final double againstParquet;
  final double againstScc;

  /** A query that is to be as fast as on any peer. */
  TimedQuery(String name, String template) {
    this(name, template, 1, 1);
  }

  private TimedQuery(String name, String template, double againstParquet, double againstScc) {
    this.name = name;
    this.template = template;
    this.againstParquet = againstParquet;
    this.againstScc = againstScc;
  }

  /** The queries that are timed on every back end. */
  static List<TimedQuery> values() {
    return List.of(SCAN, HOURLY, PER_PET, WINDOW, ONE_HOUR, LATEST, ONE_MINUTE);
  }

  String label(Simulated table) {
    return table.table().replace('_', ' ') + " " + name;
  }

  /** This query on rows that have a table's columns. */
  Dataset<Row> on(Simulated table, Dataset<Row> rows) {
    rows.createOrReplaceTempView("input");
    if (template.contains("{list}")) {
      listKeys(table, rows.sparkSession());
    }
    return rows.sparkSession().sql(sql(table));
  }

  /** This query on the view {@code input}. */
  String sql(Simulated table) {
    Instant from = Simulated.time(table.rowsEach() / 2 / 720 * 720);
    List<String> one =
        table.keys().stream()
            .map(key -> key.name() + " = " + literal(key.value().apply(0)))
            .toList();
    return template
        .replace("{table}", "input")
        .replace("{list}", "listed")
        .replace("{key}", table.keyNames())
        .replace("{value}", table.measure().name())
        .replace("{one}", one.stream().collect(joining(" AND ")))
        .replace("{from}", from.toString())
        .replace("{hour}", from.plusSeconds(3_600).toString())
        .replace("{minute}", from.plusSeconds(60).toString());
  }

  /** Plans and runs this query, and discards its rows. */
  void run(Simulated table, Dataset<Row> rows) {
    on(table, rows).write().format("noop").mode("append").save();
  }

  /** Fails unless this query has the same answer, and not an empty one, on both inputs. */
  void check(Simulated table, Dataset<Row> actual, Dataset<Row> expected) {
    Row ours = digest(table, actual);
    Row theirs = digest(table, expected);
    if (!ours.equals(theirs) || ours.getLong(0) == 0) {
      throw new IllegalStateException(label(table) + " gave " + ours + ", but Parquet " + theirs);
    }
  }

  private Row digest(Simulated table, Dataset<Row> rows) {
    Dataset<Row> ordered =
        rows.selectExpr(
            table.columns().stream()
                .map(c -> c.substring(0, c.indexOf(' ')))
                .toArray(String[]::new));
    return on(table, ordered).selectExpr("count(*)", "sum(hash(*))").first();
  }

  /** Some keys of a table whose key is one column, as a DataFrame with no filter. */
  private static void listKeys(Simulated table, SparkSession spark) {
    List<String> keys =
        IntStream.range(0, LISTED_KEYS).mapToObj(i -> table.key(i).get(0).toString()).toList();
    spark
        .createDataset(keys, Encoders.STRING())
        .toDF(table.keyNames())
        .createOrReplaceTempView("listed");
  }

  private static String literal(Object value) {
    return value instanceof Number ? value.toString() : "'" + value + "'";
  }
}
