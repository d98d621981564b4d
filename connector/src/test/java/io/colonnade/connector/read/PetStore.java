package io.colonnade.connector.read;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.Folders;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/** A small store of simulated readings, shared by the tests of plans. They only read it. */
final class PetStore {
  static final int PETS = 40;
  static final int READINGS = 250;
  static final int CROWD = 8_000;
  static final Path ROOT = Folders.temporary();

  /** The pet with the number {@code id % PETS}. */
  static final String PET = "concat('00000000-0000-4000-8000-', lpad(id % " + PETS + ", 12, '0'))";

  /** Keys that differ only in their letter case. */
  static final String CASED =
      "SELECT * FROM VALUES ('a', 1), ('A', 2), ('a', 3), ('b', 4), ('B', 5) AS v(site, n)";

  /** One reading a minute for each pet, from the start of 2024. */
  private static final String TIME = "timestamp_seconds(1704067200 + 60 * (id div " + PETS + "))";

  private static final String HOURLY =
      "pet uuid, time timestamp, hr int, steps bigint, PRIMARY KEY (pet, time)";

  static {
    SparkSession spark = session(false, Map.of());
    spark.sql("CREATE NAMESPACE wc.p");
    String readings =
        "SELECT %s, %s, int(60 + id %% 53), id FROM range(%d)"
            .formatted(PET, TIME, PETS * READINGS);
    create(spark, "readings", HOURLY, readings);
    create(
        spark,
        "newest_first",
        "CREATE TABLE newest_first (" + HOURLY + ") WITH CLUSTERING ORDER BY (time DESC)",
        readings);
    create(
        spark,
        "latest",
        "pet uuid PRIMARY KEY, time timestamp, hr int",
        "SELECT %s, %s, 70 FROM range(%d)".formatted(PET, TIME, PETS));
    create(
        spark,
        "named",
        "pet text PRIMARY KEY, age int",
        "SELECT %s, int(id) FROM range(%d)".formatted(PET, PETS));
    create(
        spark,
        "crowd",
        "id int PRIMARY KEY, v int",
        "SELECT id, id FROM range(%d)".formatted(CROWD));
    create(spark, "cased", "site text, n int, PRIMARY KEY (site, n)", CASED);
    create(
        spark,
        "sensors",
        "site text, shard int, time timestamp, level double, PRIMARY KEY ((site, shard), time)",
        "SELECT string(id %% 5), int(id %% 8), %s, double(id) FROM range(2000)".formatted(TIME));
  }

  private PetStore() {}

  static String pet(int number) {
    return "'00000000-0000-4000-8000-%012d'".formatted(number);
  }

  /** A session whose current namespace holds the tables, and whose plans are final when made. */
  static SparkSession open(boolean extensions, Map<String, String> settings) {
    SparkSession spark = session(extensions, settings);
    spark.sql("USE wc.p");
    return spark;
  }

  static void create(SparkSession spark, String table, String cql, String rows) {
    spark.sql("CREATE TABLE wc.p.%s TBLPROPERTIES ('cql' = '%s')".formatted(table, cql));
    spark.sql("INSERT INTO wc.p." + table + " " + rows);
  }

  static String plan(Dataset<Row> query) {
    SparkSession.setActiveSession(query.sparkSession());
    return query.queryExecution().executedPlan().toString();
  }

  static List<String> rows(Dataset<Row> query) {
    return query.collectAsList().stream().map(Row::toString).sorted().toList();
  }

  /** Runs a query, and gives a metric of its scan of a table. */
  static long metric(Dataset<Row> query, String table, String name) {
    query.collectAsList();
    long[] total = {0};
    query
        .queryExecution()
        .executedPlan()
        .foreach(
            (SparkPlan node) -> {
              if (node instanceof BatchScanExec scan && scan.table().name().endsWith(table)) {
                total[0] += scan.longMetric(name).value();
              }
              return scala.runtime.BoxedUnit.UNIT;
            });
    return total[0];
  }

  private static SparkSession session(boolean extensions, Map<String, String> more) {
    Map<String, String> settings = new HashMap<>(Sparks.catalog("wc", ROOT));
    settings.put("spark.sql.adaptive.enabled", "false");
    settings.putAll(more);
    return extensions ? Sparks.withExtensions(settings) : Sparks.newSession(settings);
  }
}
