package io.colonnade.benchmarks;

import io.colonnade.connector.ColonnadeCatalog;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A simulated shop's orders, and a family of its customers' settings, in a store, on a node and in
 * that node's snapshot. Each is a catalog, and the same rows are kept as Parquet.
 */
final class Shop {
  static final String STORE = "store";
  static final String SNAPSHOT = "snapshot";
  static final String CLUSTER = "cluster";
  private static final int ROWS_A_CUSTOMER = 100;

  private static final String ORDERS_TABLE =
      "'cql' = 'customer bigint, placed timestamp, item text, price double, quantity int,"
          + " PRIMARY KEY (customer, placed)'";
  private static final String SETTINGS_TABLE = "'family' = 'standard'";

  final String keyspace;
  final long rows;
  private final Bench bench;
  private final SparkSession spark;
  private final Path folder;
  private final Map<String, Map<String, String>> backEnds = new LinkedHashMap<>();

  /** The tables {@code orders} and {@code settings} are filled, and {@code new_*} are empty. */
  Shop(Bench bench, String keyspace, long rows) {
    this.bench = bench;
    this.keyspace = keyspace;
    this.rows = rows;
    spark = bench.spark().newSession();
    SparkSession.setActiveSession(spark);
    folder = bench.scratch(keyspace);
    backEnds.put(STORE, Map.of("path", folder.resolve(STORE).toString()));
    backEnds.put(
        SNAPSHOT, Map.of("path", bench.node().dataDirectory().toString(), "snapshot", keyspace));
    backEnds.put(CLUSTER, bench.node().settings());
    catalogs().forEach(spark.conf()::set);
    spark.conf().set("spark.colonnade.confirm.truncate", true);
    simulate();
    fill(STORE);
    fill(CLUSTER);
    bench.node().snapshotKeyspace(keyspace, keyspace);
    bench.node().refreshSizeEstimates();
  }

  /** A quarter of a million, unless the inputs are shrunk. */
  static long largeRows(Bench bench) {
    return bench.inputs().rows(Simulated.WIDE) / 40;
  }

  SparkSession spark() {
    return spark;
  }

  Iterable<String> backEnds() {
    return backEnds.keySet();
  }

  /** The settings that make each back end a catalog of its name. */
  Map<String, String> catalogs() {
    Map<String, String> settings = new HashMap<>();
    backEnds.forEach(
        (name, options) -> {
          String prefix = "spark.sql.catalog." + name;
          settings.put(prefix, ColonnadeCatalog.class.getName());
          options.forEach((key, value) -> settings.put(prefix + "." + key, value));
        });
    return settings;
  }

  /** The name in SQL of a table, or of {@code table.view}. */
  String name(String backEnd, String table) {
    return backEnd + "." + keyspace + "." + table;
  }

  /** The options with which a format names a table, or {@code table.view}. */
  Map<String, String> options(String backEnd, String table) {
    String[] parts = table.split("\\.", -1);
    Map<String, String> options = new HashMap<>(backEnds.getOrDefault(backEnd, Map.of()));
    options.put("keyspace", keyspace);
    options.put("table", parts[0]);
    options.put("view", parts.length > 1 ? parts[1] : "");
    return options;
  }

  /** The Parquet files that hold what a table, or {@code table.view}, should show. */
  String parquet(String table) {
    return folder.resolve("parquet").resolve(table).toString();
  }

  Dataset<Row> expected(String table) {
    return spark.read().parquet(parquet(table));
  }

  /** A path that does not exist yet. */
  String checkpoint() {
    return bench.scratch("checkpoint").toString();
  }

  private void simulate() {
    Dataset<Row> numbers =
        spark
            .range(0, rows, 1, 2)
            .selectExpr(
                "id DIV " + ROWS_A_CUSTOMER + " AS customer",
                "id % " + ROWS_A_CUSTOMER + " AS place",
                "pmod(hash(id), 1000000) AS random");
    save(
        "orders",
        numbers.selectExpr(
            "customer",
            "timestamp_seconds(1600000000 + place * 86400 + random % 86400) AS placed",
            "'item-' || random % 5000 AS item",
            "random % 40000 / 4 AS price",
            "1 + random % 9 AS quantity"));
    save("listed", numbers.where("place = 0 AND customer % 100 = 0").select("customer"));
    save(
        "settings",
        numbers.selectExpr(
            "'customer-' || customer AS key",
            "'setting-' || place AS name",
            "'choice-' || random AS value",
            "1600000000000000 + random AS timestamp"));
    save(
        "settings.nested",
        spark.sql(
            """
            SELECT key, map_from_entries(array_sort(
              collect_list(struct(name, struct(value, timestamp))))) AS columns
            FROM parquet.`%s` GROUP BY key"""
                .formatted(parquet("settings"))));
    save(
        "orders.cells",
        expected("orders")
            .selectExpr(
                "customer",
                "placed",
                "stack(3, 'item', item, 'price', string(price), 'quantity', string(quantity))"
                    + " AS (name, value)"));
  }

  private void save(String table, Dataset<Row> content) {
    content.write().parquet(parquet(table));
  }

  private void fill(String backEnd) {
    spark.sql("CREATE NAMESPACE %s.%s".formatted(backEnd, keyspace));
    Map.of("orders", ORDERS_TABLE, "settings", SETTINGS_TABLE)
        .forEach(
            (table, properties) -> {
              for (String name : new String[] {table, "new_" + table}) {
                spark.sql(
                    "CREATE TABLE %s TBLPROPERTIES (%s)"
                        .formatted(name(backEnd, name), properties));
              }
              expected(table).write().insertInto(name(backEnd, table));
            });
  }
}
