package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.OtherConnector;
import io.colonnade.storage.backend.store.StoreTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoreWriteTest extends WriteSemantics {
  @TempDir Path folder;

  @Override
  Map<String, String> backend() {
    return Map.of("path", folder.resolve("store").toString());
  }

  @Test
  void aFailedJobChangesNothing() {
    create(CQL);
    sql("INSERT INTO %s VALUES ('old', 1, 'a', 'b')");
    String failing = " SELECT nullif('k' || id, 'k3') k, 1 c, 'a' a, 'b' b FROM range(0, 4, 1, 2)";

    for (String command :
        new String[] {
          "INSERT INTO %s",
          "INSERT OVERWRITE %s",
          "REPLACE TABLE %s PARTITIONED BY (k) TBLPROPERTIES ('clustering_key' = 'c') AS"
        }) {
      assertThatThrownBy(() -> sql(command + failing)).hasStackTraceContaining("k is null");
    }
    sql("EXPLAIN INSERT OVERWRITE %s VALUES ('new', 1, 'a', 'b')").collectAsList();

    assertThat(rows()).containsExactly("old|1|a|b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT OVERWRITE %s",
        "REPLACE TABLE %s PARTITIONED BY (k) TBLPROPERTIES ('clustering_key' = 'c') AS"
      })
  void anOverwriteDoesNotLoseACommitMadeDuringItsShuffle(String command) {
    create(CQL);
    String path = folder.resolve("store/writes/" + name).toString();
    UDF1<String, String> truncatingBeside =
        key -> {
          StoreTable.open(path, new Configuration(false)).truncate();
          return key;
        };
    spark.udf().register("beside", truncatingBeside, DataTypes.StringType);

    for (String source : List.of(table, "(SELECT 'k' k, int(id) c, 'a' a, 'b' b FROM range(1))")) {
      sql("INSERT INTO %s VALUES ('old', 1, 'a', 'b')");
      String query = " SELECT /*+ REPARTITION(2) */ beside(k) k, c, a, b FROM " + source;

      assertThatThrownBy(() -> sql(command + query))
          .hasStackTraceContaining("changed it while this job ran");
      assertThat(rows()).isEmpty();
    }
  }

  /** Spark plans a subquery's scan, then the query's, then the write. */
  @Test
  void anOverwriteDoesNotLoseACommitThatItsSubqueryMissed() {
    create(CQL);
    sql("INSERT INTO %s VALUES ('old', 1, 'a', 'b')");
    String path = folder.resolve("store/writes/" + name).toString();
    Runnable truncate = () -> StoreTable.open(path, new Configuration(false)).truncate();
    OtherConnector.table(spark, "other", truncate, List.of(5)::iterator)
        .createOrReplaceTempView("other");

    assertThatThrownBy(
            () -> sql("INSERT OVERWRITE %s SELECT (SELECT max(k) FROM %s), c, 'a', 'b' FROM other"))
        .hasStackTraceContaining("changed it while this job ran");
    assertThat(rows()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          uuid | '25EA1682-E164-36C0-A67A-BDC095920F6C' | '25ea1682-e164-36c0-a67a-bdc095920f6c' | spelt '25ea1682-e164-36c0-a67a-bdc095920f6c'
          uuid | 'not-a-uuid' | '25ea1682-e164-36c0-a67a-bdc095920f6c' | not a UUID
          timeuuid | '25ea1682-e164-36c0-a67a-bdc095920f6c' | '25ea1682-e164-16c0-a67a-bdc095920f6c' | version 1
          inet | '::1' | '0:0:0:0:0:0:0:1' | spelt '0:0:0:0:0:0:0:1'
          timestamp | TIMESTAMP'2019-03-04 07:01:00.0001' | TIMESTAMP'2019-03-04 07:01:00' | milliseconds
          float | 0.1 | CAST(0.1 AS FLOAT) | AS FLOAT
          int | 1.5 | 1 | equals 1.5
          date | TIMESTAMP'2019-03-04 07:01:00' | DATE'2019-03-04' | AS DATE
          """)
  void aDeleteOfAKeyThatNoRowCanHaveIsRefused(String type, String wrong, String right, String why) {
    create("k %s, c %1$s, PRIMARY KEY (k, c)".formatted(type));
    sql("INSERT INTO %s VALUES (" + right + ", " + right + ")");

    for (String where : List.of("k = ?", "k IN (!, ?)", "k = ! AND ? = c", "k = ! OR k <=> ?")) {
      String condition = where.replace("?", wrong).replace("!", right);
      assertThatThrownBy(() -> sql("DELETE FROM %s WHERE " + condition), condition)
          .hasMessageContainingAll("Cannot delete", why);
    }
    sql("DELETE FROM %s WHERE k = " + right + " AND c IN (NULL, " + right + ")");
    assertThat(rows()).isEmpty();
  }

  @Test
  void aDeleteByTextThatSparkCastsToNullIsRefused() {
    create("k time PRIMARY KEY");
    spark.conf().set("spark.sql.ansi.enabled", false);

    assertThatThrownBy(() -> sql("DELETE FROM %s WHERE k = '07:01:00'"))
        .hasMessageContainingAll("'07:01:00'", "BIGINT");
  }

  @Test
  void everyCommitIsListedAndCanBeRead() {
    create(CQL);
    sql("INSERT INTO %s VALUES ('k', 1, 'a', 'b')");
    sql("INSERT OVERWRITE %s VALUES ('k', 2, 'a', 'b')");
    sql("ALTER TABLE %s DROP COLUMN b");

    var history =
        sql("SELECT version, CAST(time AS STRING) FROM %s.history ORDER BY 1").collectAsList();
    assertThat(history).hasSize(4);
    long inserted = history.get(1).getLong(0);
    assertThat(Rows.of(sql("SELECT * FROM %s VERSION AS OF " + inserted)))
        .containsExactly("k|1|a|b");
    assertThat(
            Rows.of(sql("SELECT * FROM %s TIMESTAMP AS OF '" + history.get(2).getString(1) + "'")))
        .containsExactly("k|2|a|b");
    assertThat(rows()).containsExactly("k|2|a");
    assertThatThrownBy(() -> sql("SELECT * FROM %s VERSION AS OF 99").collectAsList())
        .hasMessageContaining("99");
    assertThatThrownBy(
            () -> writer(reversed(3)).option("versionAsOf", inserted).mode("append").save())
        .hasMessageFindingMatch("earlier version|UNSUPPORTED_FEATURE.TIME_TRAVEL");
  }

  @Test
  void aCachedTableSeesLaterWrites() {
    create(CQL);
    sql("CACHE TABLE %s");
    sql("INSERT INTO %s VALUES ('k', 1, 'a', 'b')");

    assertThat(spark.catalog().isCached(table)).isTrue();
    assertThat(rows()).containsExactly("k|1|a|b");
    sql("UNCACHE TABLE %s");
  }

  @Test
  void aNewLoadIsNotAnsweredFromAnOldOnesCache() {
    writer(reversed(1)).option("cql", CQL).save();
    String path = folder.resolve("store/writes/" + name).toString();
    var cached = spark.read().format("colonnade").load(path).cache();
    assertThat(cached.count()).isEqualTo(1);

    reversed(2).write().format("colonnade").option("ttl", 1000).mode("append").save(path);

    assertThat(spark.read().format("colonnade").load(path).count()).isEqualTo(2);
    cached.unpersist();
  }

  @Test
  void aReplayedMicroBatchIsNotWrittenAgain() throws Exception {
    create(CQL);
    Path input = Files.createDirectory(folder.resolve("input"));
    Path checkpoints = folder.resolve("checkpoints");
    spark.conf().set("spark.sql.streaming.checkpointLocation", checkpoints.toString());
    Files.writeString(input.resolve("1.csv"), "b,1,k\nb,2,k\n");
    stream(input);
    sql("DELETE FROM %s WHERE k = 'k' AND c = 1");

    // As if the driver had died after the table's commit and before its own.
    Files.delete(checkpoints.resolve("readings/commits/0"));
    Files.deleteIfExists(checkpoints.resolve("readings/commits/.0.crc"));
    stream(input);
    Files.writeString(input.resolve("2.csv"), "b,3,k\n");
    stream(input);

    assertThat(rows()).containsExactly("k|2|null|b", "k|3|null|b");
  }

  private void stream(Path input) throws Exception {
    spark
        .readStream()
        .schema("b string, c int, k string")
        .csv(input.toString())
        .writeStream()
        .queryName("readings")
        .trigger(Trigger.AvailableNow())
        .toTable(table)
        .awaitTermination();
  }
}
