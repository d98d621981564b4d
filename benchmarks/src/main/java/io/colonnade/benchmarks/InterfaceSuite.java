package io.colonnade.benchmarks;

import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.max;

import io.colonnade.benchmarks.Stopwatch.Work;
import io.colonnade.connector.Maintenance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * Each feature through DataFrames and SQL on each back end, from naming the table to the last row.
 * There are too many figures for long warm-ups, so each is the fastest of a few runs.
 */
final class InterfaceSuite {
  private static final int SMALL = 1_000;
  private static final int MAX_RUNS = 3;
  private static final double ENOUGH_SECONDS = 0.8;

  /** A feature on one back end, with null for an interface that lacks it. */
  private record Ways(@Nullable Work dataFrame, @Nullable Work sql, Runnable check) {}

  private static final Ways NONE = new Ways(null, null, () -> {});

  private final Bench bench;
  private final Shop shop;

  private InterfaceSuite(Bench bench, Shop shop) {
    this.bench = bench;
    this.shop = shop;
  }

  static void run(Bench bench) {
    List<String> titles = new ArrayList<>(List.of("Feature", "Rows"));
    for (String backEnd : List.of("Store", "Snapshot", "Cluster")) {
      titles.addAll(List.of(backEnd + ", DataFrame", backEnd + ", SQL"));
    }
    Report.columns(titles);
    new InterfaceSuite(bench, new Shop(bench, "large", Shop.largeRows(bench))).timeAll();
    // This comes last, since it would otherwise time little but the JVM's warm-up.
    new InterfaceSuite(bench, new Shop(bench, "small", SMALL)).timeAll();
  }

  private void timeAll() {
    read("scan", "orders", rows -> rows, "SELECT * FROM %s");
    read(
        "lookup",
        "orders",
        rows -> rows.where(col("customer").equalTo(7)),
        "SELECT * FROM %s WHERE customer = 7");
    read(
        "aggregate",
        "orders",
        rows -> rows.groupBy("customer").agg(avg("price"), max("quantity")),
        "SELECT customer, avg(price), max(quantity) FROM %s GROUP BY customer");
    read(
        "moving average",
        "orders",
        rows ->
            rows.withColumn(
                "mean",
                avg("price")
                    .over(Window.partitionBy("customer").orderBy("placed").rowsBetween(-6, 0))),
        "SELECT *, avg(price) OVER (PARTITION BY customer ORDER BY placed ROWS 6 PRECEDING) AS mean FROM %s");
    Dataset<Row> listed = shop.expected("listed");
    listed.createOrReplaceTempView("listed");
    read(
        "left join of listed keys",
        "orders",
        rows -> listed.join(rows, "customer", "left"),
        "SELECT * FROM listed LEFT JOIN %s USING (customer)");
    time("diff with the store", this::diff);
    time("read as a stream", this::readStream);
    read("family read, flat", "settings", rows -> rows, "SELECT * FROM %s");
    read("family read, nested", "settings.nested", rows -> rows, "SELECT * FROM %s");
    read(
        "cells",
        "orders.cells",
        rows -> rows.select("customer", "placed", "name", "value"),
        "SELECT customer, placed, name, value FROM %s");
    change("write", backEnd -> write(backEnd, "orders"));
    change("overwrite", this::overwrite);
    change("family write, flat", backEnd -> write(backEnd, "settings"));
    change("family write, nested", backEnd -> write(backEnd, "settings.nested"));
    change("stream of one batch", this::stream);
    time("copy into a store", this::copy);
    edit(
        "update a tenth",
        "UPDATE %s SET quantity = quantity + 1 WHERE price < 1000",
        rows -> rows.withColumn("quantity", expr("quantity + int(price < 1000)")));
    edit(
        "merge listed keys",
        "MERGE INTO %s t USING listed l ON t.customer = l.customer WHEN MATCHED THEN UPDATE SET quantity = 0",
        rows -> rows.withColumn("quantity", expr("if(customer % 100 = 0, 0, quantity)")));
    edit(
        "delete a tenth", "DELETE FROM %s WHERE price < 1000", rows -> rows.where("price >= 1000"));
    edit(
        "delete listed keys",
        "DELETE FROM %s WHERE customer IN (SELECT customer FROM listed)",
        rows -> rows.where("customer % 100 != 0"));
    change("delete a range", this::delete);
  }

  private void read(String feature, String table, UnaryOperator<Dataset<Row>> query, String sql) {
    time(
        feature,
        backEnd -> {
          String statement = sql.formatted(shop.name(backEnd, table));
          return new Ways(
              new Work(() -> discard(query.apply(load(backEnd, table)))),
              new Work(() -> discard(shop.spark().sql(statement))),
              () -> requireSame(query.apply(shop.expected(table)), shop.spark().sql(statement)));
        });
  }

  private Ways write(String backEnd, String table) {
    String target = "new_" + table;
    Dataset<Row> rows = shop.expected(table);
    rows.createOrReplaceTempView("input");
    Runnable empty = () -> sql("TRUNCATE TABLE %s", backEnd, target);
    return new Ways(
        new Work(
            empty,
            () ->
                rows.write()
                    .format(Bench.OURS)
                    .options(shop.options(backEnd, target))
                    .mode("append")
                    .save()),
        new Work(empty, () -> sql("INSERT INTO %s SELECT * FROM input", backEnd, target)),
        () -> requireSame(rows, load(backEnd, target)));
  }

  private Ways overwrite(String backEnd) {
    Dataset<Row> rows = shop.expected("orders");
    rows.createOrReplaceTempView("input");
    return new Ways(
        new Work(
            () ->
                rows.write()
                    .format(Bench.OURS)
                    .options(shop.options(backEnd, "new_orders"))
                    .mode("overwrite")
                    .save()),
        new Work(() -> sql("INSERT OVERWRITE %s SELECT * FROM input", backEnd, "new_orders")),
        () -> requireSame(rows, load(backEnd, "new_orders")));
  }

  private Ways stream(String backEnd) {
    Dataset<Row> rows = shop.expected("orders");
    return streamInto(
        backEnd, reader -> reader.schema(rows.schema()).parquet(shop.parquet("orders")));
  }

  private Ways readStream(String backEnd) {
    return backEnd.equals(Shop.STORE)
        ? streamInto(backEnd, reader -> reader.table(shop.name(backEnd, "orders")))
        : NONE;
  }

  private Ways streamInto(String backEnd, Function<DataStreamReader, Dataset<Row>> source) {
    Runnable stream =
        () -> {
          try {
            source
                .apply(shop.spark().readStream())
                .writeStream()
                .option("checkpointLocation", shop.checkpoint())
                .trigger(Trigger.AvailableNow())
                .toTable(shop.name(backEnd, "new_orders"))
                .awaitTermination();
          } catch (StreamingQueryException | TimeoutException e) {
            throw new IllegalStateException(e);
          }
        };
    return new Ways(
        new Work(() -> sql("TRUNCATE TABLE %s", backEnd, "new_orders"), stream),
        null,
        () -> requireSame(shop.expected("orders"), load(backEnd, "new_orders")));
  }

  private Ways diff(String backEnd) {
    Supplier<Dataset<Row>> differences =
        () ->
            shop.spark()
                .read()
                .option("changesFrom", shop.name(Shop.STORE, "orders"))
                .table(shop.name(backEnd, "orders.diff"));
    return new Ways(
        new Work(() -> discard(differences.get())),
        null,
        () -> Bench.require(0, differences.get().count()));
  }

  /** A statement on a fresh copy of the orders, and what plain Spark makes of the same rows. */
  private void edit(String feature, String statement, UnaryOperator<Dataset<Row>> model) {
    Dataset<Row> rows = shop.expected("orders");
    change(
        feature,
        backEnd ->
            new Ways(
                null,
                new Work(
                    () -> {
                      sql("TRUNCATE TABLE %s", backEnd, "new_orders");
                      rows.write().insertInto(shop.name(backEnd, "new_orders"));
                    },
                    () -> sql(statement, backEnd, "new_orders")),
                () -> requireSame(model.apply(rows), load(backEnd, "new_orders"))));
  }

  private Ways copy(String backEnd) {
    String from = shop.name(backEnd, "orders");
    return new Ways(
        new Work(
            () -> sql("DROP TABLE IF EXISTS %s", Shop.STORE, "copied"),
            () -> Maintenance.copy(shop.spark(), from, shop.name(Shop.STORE, "copied"))),
        null,
        () -> requireSame(shop.expected("orders"), load(Shop.STORE, "copied")));
  }

  private Ways delete(String backEnd) {
    String range = "customer = 7 AND placed < '2020-11-01'";
    return new Ways(
        null,
        new Work(() -> sql("DELETE FROM %s WHERE " + range, backEnd, "orders")),
        () ->
            requireSame(
                shop.expected("orders").where("NOT (" + range + ")"), load(backEnd, "orders")));
  }

  private void change(String feature, Function<String, Ways> ways) {
    time(feature, backEnd -> backEnd.equals(Shop.SNAPSHOT) ? NONE : ways.apply(backEnd));
  }

  private void time(String feature, Function<String, Ways> ways) {
    if (!bench.wants(feature)) {
      return;
    }
    List<String> cells =
        new ArrayList<>(List.of(feature, String.format(Locale.ROOT, "%,d", shop.rows)));
    for (String backEnd : shop.backEnds()) {
      Ways both = ways.apply(backEnd);
      cells.add(fastest(both.dataFrame()));
      cells.add(fastest(both.sql()));
      if (bench.hasPeers()) {
        both.check().run();
      }
    }
    Report.row(cells.toArray(String[]::new));
  }

  private static String fastest(@Nullable Work work) {
    if (work == null) {
      return "";
    }
    double fastest = Double.MAX_VALUE;
    double spent = 0;
    for (int run = 0; run < MAX_RUNS && spent < ENOUGH_SECONDS; run++) {
      work.prepare().run();
      long start = System.nanoTime();
      work.run().run();
      double seconds = (System.nanoTime() - start) / 1e9;
      fastest = Math.min(fastest, seconds);
      spent += seconds;
    }
    return Timing.ofSeconds(fastest).toString();
  }

  private Dataset<Row> load(String backEnd, String table) {
    return shop.spark().read().format(Bench.OURS).options(shop.options(backEnd, table)).load();
  }

  private void sql(String statement, String backEnd, String table) {
    shop.spark().sql(statement.formatted(shop.name(backEnd, table)));
  }

  private static void discard(Dataset<Row> rows) {
    rows.write().format("noop").mode("append").save();
  }

  private static void requireSame(Dataset<Row> expected, Dataset<Row> actual) {
    if (!digest(expected).equals(digest(actual))) {
      throw new IllegalStateException(
          "Expected " + digest(expected) + " but found " + digest(actual) + " in " + actual);
    }
  }

  private static Row digest(Dataset<Row> rows) {
    // Spark hashes no map.
    String[] hashable =
        Arrays.stream(rows.columns())
            .map(name -> name.equals("columns") ? "map_entries(columns)" : "`" + name + "`")
            .toArray(String[]::new);
    return rows.selectExpr(hashable).selectExpr("count(*)", "sum(hash(*))").first();
  }
}
