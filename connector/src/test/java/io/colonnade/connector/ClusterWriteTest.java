package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.colonnade.connector.testing.OtherConnector;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterWriteTest extends WriteSemantics {
  @Override
  Map<String, String> backend() {
    return CassandraNode.shared().settings();
  }

  @Test
  void emptyingATableNeedsConfirmation() {
    writer(reversed(1)).option("cql", CQL).mode("overwrite").save();

    for (Runnable overwrite :
        new Runnable[] {
          () -> writer(reversed(2)).mode("overwrite").save(),
          () -> reversed(2).write().mode("overwrite").saveAsTable(table),
          () -> sql("INSERT OVERWRITE %s VALUES ('k', 2, 'a', 'b')"),
          () -> sql("CREATE OR REPLACE TABLE %s PARTITIONED BY (k) AS SELECT 1 k"),
          () -> sql("DELETE FROM %s"),
          () -> sql("DELETE FROM %s WHERE k = 'x' OR 1 = 1"),
          () -> sql("REPLACE TABLE %s (k int) PARTITIONED BY (k)")
        }) {
      assertThatThrownBy(overwrite::run).hasMessageContaining("confirm.truncate");
    }
    assertThat(rows()).containsExactly("k|1|a|b");

    spark.conf().set("spark.colonnade.confirm.truncate", true);
    sql("DELETE FROM %s");
    assertThat(rows()).isEmpty();
  }

  @Test
  void anAppendFromTheTableItselfNeverReadsItsOwnRows() {
    create("k int, c int, PRIMARY KEY (k, c)");
    sql("INSERT INTO %s SELECT 0, id FROM range(100)");
    spark.conf().set("spark.cassandra.input.fetch.sizeInRows", 10);
    spark.conf().set("spark.cassandra.output.batch.size.rows", 5);

    sql("INSERT INTO %1$s SELECT k, c + 100 FROM %1$s WHERE c < 1000");
    assertThat(rows()).hasSize(200);
    writer(spark.table(table).where("c < 1000").selectExpr("c + 200 c", "k")).mode("append").save();
    assertThat(rows()).hasSize(400);
    sql(
        "INSERT INTO %1$s SELECT 0, id + 400 FROM range(800)"
            + " WHERE id IN (SELECT c FROM %1$s)");
    assertThat(rows()).hasSize(800);
    var rdd = sql("SELECT c FROM %s WHERE c < 4000").javaRDD().map(row -> row.getInt(0) + 800);
    writer(spark.createDataset(rdd.rdd(), Encoders.INT()).selectExpr("0 k", "value c"))
        .mode("append")
        .save();
    assertThat(rows()).hasSize(1600);
  }

  @Test
  void anAppendFromAnotherConnectorsReadOfTheTableNeverReadsItsOwnRows() {
    create("k int, c int, PRIMARY KEY (k, c)");
    sql("INSERT INTO %s SELECT 0, id FROM range(100)");
    spark.conf().set("spark.cassandra.output.batch.size.rows", 5);

    var rows = throughTheDriver().where("c < 1000");
    writer(rows.selectExpr("0 k", "c + 100 c")).mode("append").save();

    assertThat(rows()).hasSize(200);

    writer(spark.createDataFrame(rows.javaRDD(), rows.schema()).selectExpr("0 k", "c + 200 c"))
        .mode("append")
        .save();
    assertThat(rows()).hasSize(400);
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "RDD", "subquery"})
  void anOverwriteFromAnotherConnectorsReadOfTheTableKeepsItsRows(String way) {
    create("k int, c int, PRIMARY KEY (k, c)");
    sql("INSERT INTO %s VALUES (0, 1), (0, 2)");
    spark.conf().set("spark.cassandra.output.truncateFirst", true);
    Dataset<Row> other = throughTheDriver();
    other.createOrReplaceTempView("other");
    Dataset<Row> source =
        switch (way) {
          case "RDD" -> spark.createDataFrame(other.javaRDD(), other.schema());
          case "subquery" -> sql("SELECT explode((SELECT collect_list(c) FROM other)) c");
          default -> other;
        };

    writer(source.selectExpr("7 k", "c")).option("confirm.truncate", true).mode("overwrite").save();

    assertThat(rows()).containsExactly("7|1", "7|2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"set", "list"})
  void aSecondJobCopiesAStagedOverwrite(String kind) throws TimeoutException {
    create("k int PRIMARY KEY, v " + kind + "<int>");
    sql("INSERT INTO %s VALUES (0, array(9))");
    var rows = spark.range(1, 3).selectExpr("int(id) k", "array(1, 2) v");

    spark.sparkContext().setJobGroup(name, "", false);
    try {
      writer(rows).option("confirm.truncate", true).mode("overwrite").save();
    } finally {
      spark.sparkContext().clearJobGroup();
    }

    spark.sparkContext().listenerBus().waitUntilEmpty();
    assertThat(spark.sparkContext().statusTracker().getJobIdsForGroup(name)).hasSize(2);
    assertThat(spark.table(table).collectAsList())
        .containsExactlyInAnyOrderElementsOf(rows.collectAsList());
  }

  @Test
  void anOverwriteFromFilesMayTruncateFirst(@TempDir Path folder) {
    create("k int PRIMARY KEY, tables int");
    String files = folder.resolve("files").toString();
    sql("SELECT 1 k").write().parquet(files);
    UDF0<Integer> countTables =
        () ->
            CassandraNode.shared()
                .session()
                .execute("SELECT table_name FROM system_schema.tables")
                .all()
                .size();
    spark.udf().register("tables", countTables, DataTypes.IntegerType);
    int before = sql("SELECT tables()").first().getInt(0);

    writer(spark.read().parquet(files).selectExpr("k", "tables() tables"))
        .option("spark.cassandra.output.truncateFirst", true)
        .option("confirm.truncate", true)
        .mode("overwrite")
        .save();

    assertThat(rows()).containsExactly("1|" + before);
  }

  /** The table's column {@code c}, fetched a few rows at a time while the task runs. */
  private Dataset<Row> throughTheDriver() {
    var select = SimpleStatement.newInstance("SELECT c FROM writes." + name).setPageSize(10);
    return OtherConnector.table(
        spark,
        name,
        () -> {},
        () -> CassandraNode.shared().session().execute(select).map(r -> r.getInt(0)).iterator());
  }

  @Test
  void theServerHoldsTheDefinitionAndTheRows() {
    sql(
        "CREATE TABLE %s (k string, c int, a string) PARTITIONED BY (k) COMMENT \"it's'; --\""
            + " TBLPROPERTIES ('clustering_key' = 'c.desc', 'default_time_to_live' = '86400',"
            + " 'compaction' = '{class=LeveledCompactionStrategy, sstable_size_in_mb=100}')");
    sql("INSERT INTO %s VALUES ('k', 1, 'a'), ('k', 2, 'b')");

    var session = CassandraNode.shared().session();
    assertThat(session.execute("DESCRIBE TABLE writes." + name).one().getString("create_statement"))
        .contains("CLUSTERING ORDER BY (c DESC)", "comment = 'it''s''; --'")
        .contains("default_time_to_live = 86400", "'sstable_size_in_mb': '100'");
    assertThat(session.execute("SELECT a, ttl(a) FROM writes." + name).all())
        .allMatch(row -> row.getInt(1) > 86_000)
        .extracting(row -> row.getString(0))
        .containsExactly("b", "a");
  }

  @Test
  void aStreamUpdatesItsRows(@TempDir Path folder) throws Exception {
    create("k text PRIMARY KEY, count bigint");
    Path input = Files.createDirectory(folder.resolve("input"));
    Files.writeString(input.resolve("1.csv"), "x\ny\n");
    Files.writeString(input.resolve("2.csv"), "x\n");
    spark.conf().set("spark.sql.streaming.checkpointLocation", folder.resolve("state").toString());

    spark
        .readStream()
        .schema("k string")
        .option("maxFilesPerTrigger", 1)
        .csv(input.toString())
        .groupBy("k")
        .count()
        .writeStream()
        .outputMode("update")
        .trigger(Trigger.AvailableNow())
        .toTable(table)
        .awaitTermination();

    assertThat(rows()).containsExactly("x|2", "y|1");
  }

  @Test
  void aCompleteStreamKeepsTheOldRowsUntilItsBatchIsWhole(@TempDir Path folder) throws Exception {
    create("k int PRIMARY KEY, count bigint");
    sql("INSERT INTO %s VALUES (0, 7)");
    Path input = Files.createDirectory(folder.resolve("input"));
    spark.conf().set("spark.sql.streaming.checkpointLocation", folder.resolve("state").toString());
    spark.conf().set("spark.colonnade.confirm.truncate", true);
    var counts = spark.readStream().schema("k string").csv(input.toString()).groupBy("k").count();
    var stream = counts.writeStream().outputMode("complete").trigger(Trigger.AvailableNow());

    Files.writeString(input.resolve("1.csv"), "one\n");
    assertThatThrownBy(() -> stream.toTable(table).awaitTermination())
        .hasStackTraceContaining("Cannot write 'one'");
    assertThat(rows()).containsExactly("0|7");

    Files.writeString(input.resolve("1.csv"), "1\n1\n");
    stream.toTable(table).awaitTermination();
    assertThat(rows()).containsExactly("1|2");
  }

  @Test
  void aReplayedMicroBatchDoublesNothing(@TempDir Path folder) throws Exception {
    create("k text PRIMARY KEY, items list<text>");
    Path input = Files.createDirectory(folder.resolve("input"));
    Files.writeString(input.resolve("1.csv"), "x\n");
    spark.conf().set("spark.sql.streaming.checkpointLocation", folder.toString());
    for (int run = 0; run < 2; run++) {
      spark
          .readStream()
          .schema("k string")
          .csv(input.toString())
          .selectExpr("k", "array(k, k) items")
          .writeStream()
          .queryName("replayed")
          .trigger(Trigger.AvailableNow())
          .toTable(table)
          .awaitTermination();
      // As if the driver had died after the batch's rows and before its commit.
      Files.delete(folder.resolve("replayed/commits/0"));
      Files.deleteIfExists(folder.resolve("replayed/commits/.0.crc"));
    }

    assertThat(rows()).containsExactly("x|[x, x]");
  }

  /** Each copy ends in a store, which can be read as of a time when the TTLs have run out. */
  @Test
  void anExpiringRowLeavesNoKeyInAnyCopy(@TempDir Path folder) {
    create(CQL);
    CassandraNode node = CassandraNode.shared();
    String insert = "INSERT INTO writes." + name;
    node.execute(insert + " (k, c, a) VALUES ('valued', 1, 'a') USING TIMESTAMP 7 AND TTL 9000");
    node.execute(insert + " (k, c) VALUES ('bare', 1) USING TTL 9000");
    node.execute(insert + " (k, c) VALUES ('lasting', 1)");
    Sparks.catalog("store", folder).forEach(spark.conf()::set);
    Sparks.catalog("backup", node.snapshot("writes", name)).forEach(spark.conf()::set);

    for (String origin : new String[] {"wc", "backup"}) {
      String direct = "store.writes.direct_" + origin;
      String relayed = "store.writes.relayed_" + origin;
      Maintenance.copy(spark, origin + ".writes." + name, direct);
      Maintenance.copy(spark, origin + ".writes." + name, table + origin);
      Maintenance.copy(spark, table + origin, relayed);

      for (String copy : new String[] {direct, relayed}) {
        assertThat(Rows.of(sql("SELECT k, _writetime_a, round(_ttl_a, -3) FROM " + copy)))
            .containsExactly("bare|null|null", "lasting|null|null", "valued|7|9000");
        assertThat(Rows.of(spark.read().option("asOf", "2100-01-01").table(copy).select("k")))
            .containsExactly("lasting");
      }
    }
  }

  @Test
  void aWriteNeverGoesToTheClusterOfAnotherSession() {
    create(CQL);
    var data = reversed(1);
    backend().forEach((key, value) -> spark.conf().set(key, value));
    spark.conf().set("spark.cassandra.connection.host", "localhost");
    Sparks.newSession(backend());

    assertThatThrownBy(
            () ->
                data.write()
                    .format("colonnade")
                    .option("keyspace", "writes")
                    .option("table", name)
                    .mode("append")
                    .save())
        .hasMessageContaining("setActiveSession");
    assertThat(rows()).isEmpty();
  }

  @Test
  void noPlanOrPropertyHoldsThePassword() {
    Map<String, String> login =
        Map.of("spark.cassandra.auth.username", "sam", "spark.cassandra.auth.password", "hunter2");
    login.forEach((key, value) -> spark.conf().set(key, value));
    create(CQL);
    var read =
        spark
            .read()
            .format("colonnade")
            .options(backend())
            .options(login)
            .option("keyspace", "writes")
            .option("table", name)
            .load();
    read.createOrReplaceTempView("with_login");

    StringBuilder shown = new StringBuilder(read.queryExecution().toString());
    for (String statement :
        new String[] {
          "EXPLAIN EXTENDED INSERT INTO %s SELECT * FROM with_login",
          "EXPLAIN FORMATTED INSERT INTO with_login SELECT * FROM %s",
          "DESCRIBE EXTENDED %s",
          "SHOW TBLPROPERTIES %s",
          "SHOW CREATE TABLE %s",
          "DESCRIBE NAMESPACE EXTENDED wc.writes"
        }) {
      shown.append(Rows.of(sql(statement)));
    }
    assertThat(shown.toString()).contains(name).doesNotContain("hunter2", "Exception");
  }
}
