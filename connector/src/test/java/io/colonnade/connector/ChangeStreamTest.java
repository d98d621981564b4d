package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.Folders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeStreamTest {
  @TempDir Path folder;
  private SparkSession spark;

  @BeforeEach
  void createTable() {
    spark = Sparks.newSession(Sparks.catalog("wc", folder.resolve("store")));
    spark.conf().set("spark.sql.streaming.checkpointLocation", folder.resolve("saved").toString());
    spark.sql("CREATE NAMESPACE wc.ks");
    spark.sql("CREATE TABLE wc.ks.t TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, v int')");
    spark.sql("INSERT INTO wc.ks.t VALUES (1, 1), (2, 2)");
  }

  @Test
  void eachCommitComesOnceAndAVersionThatIsGoneIsAnError() throws Exception {
    spark.sql("INSERT INTO wc.ks.t VALUES (2, 3)");
    assertThat(batches(changes())).containsExactly(List.of("1|1|insert", "2|3|insert"));

    spark.sql("DELETE FROM wc.ks.t WHERE k = 1");
    Maintenance.compact(spark, "wc.ks.t");
    spark.sql("ALTER TABLE wc.ks.t ADD COLUMNS (w int)");
    spark.sql("INSERT INTO wc.ks.t VALUES (2, 3, 4)");
    assertThat(batches(spark.readStream().table("wc.ks.t.changes")))
        .containsExactly(
            List.of("1|1|null|delete"),
            List.of(),
            List.of(),
            List.of("2|3|4|update_postimage", "2|3|null|update_preimage"));

    spark.sql("INSERT INTO wc.ks.t VALUES (5, 5, 5)");
    spark.sql("INSERT INTO wc.ks.t VALUES (6, 6, 6)");
    Maintenance.cleanUp(spark, "wc.ks.t", Duration.ZERO);
    assertThatThrownBy(() -> batches(changes()))
        .hasMessageContainingAll("without a gap", "has no version 8");
  }

  @Test
  void aTableGivesItsWrittenRowsAndStopsAtADeletion() throws Exception {
    // The session's setting is for views of changes.
    spark.conf().set("spark.colonnade.changesSince", "2");
    assertThat(batches(spark.readStream().table("wc.ks.t"))).containsExactly(List.of("1|1", "2|2"));

    spark.sql("INSERT INTO wc.ks.t VALUES (1, 1), (2, 3), (4, 4)");
    Maintenance.compact(spark, "wc.ks.t");
    assertThat(batches(format().load(table()))).containsExactly(List.of("2|3", "4|4"), List.of());

    spark.sql("DELETE FROM wc.ks.t WHERE k = 4");
    assertThatThrownBy(() -> batches(format().load(table())))
        .hasMessageContainingAll("deleted a row of ks.t where k = 4", "view changes");
    assertThat(batches(changes())).containsExactly(List.of("4|4|delete"));
  }

  @Tag("gate")
  @Test
  void aBatchThatFailedComesAgainUnchangedAndIsStoredOnce() throws Exception {
    Dataset<Row> rows = spark.readStream().option("changesSince", "1").table("wc.ks.t");
    assertThatThrownBy(
            () ->
                run(
                    rows,
                    (batch, id) -> {
                      throw new IllegalStateException("The sink is down");
                    }))
        .hasMessageContaining("The sink is down");
    spark.sql("INSERT INTO wc.ks.t VALUES (1, 7)");
    assertThat(batches(rows)).containsExactly(List.of("1|1", "2|2"), List.of("1|7"));
    assertThat(batches(rows)).isEmpty();

    // The option is spent, and its version may go.
    Maintenance.cleanUp(spark, "wc.ks.t", Duration.ZERO);
    spark.sql("INSERT INTO wc.ks.t VALUES (3, 3)");
    assertThat(batches(rows)).containsExactly(List.of("3|3"));

    spark.sql("CREATE TABLE wc.ks.copy TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, v int')");
    for (int start = 0; start < 2; start++) {
      spark
          .readStream()
          .table("wc.ks.t")
          .where("v > 2")
          .writeStream()
          .queryName("copier")
          .trigger(Trigger.AvailableNow())
          .toTable("wc.ks.copy")
          .awaitTermination();
    }
    assertThat(Rows.of(spark.table("wc.ks.copy"))).containsExactly("1|7", "3|3");
    assertThat(spark.table("wc.ks.copy.history").count()).isEqualTo(2);
  }

  @Tag("gate")
  @Test
  void availableNowLeavesLaterCommitsAndABatchMayReadTheTable() throws Exception {
    List<String> seen = Collections.synchronizedList(new ArrayList<>());
    run(
        spark.readStream().table("wc.ks.t"),
        (batch, id) -> {
          seen.addAll(Rows.of(batch));
          batch.sparkSession().sql("INSERT INTO wc.ks.t SELECT k + 10, v FROM wc.ks.t");
        });
    assertThat(seen).containsExactly("1|1", "2|2");
    assertThat(batches(spark.readStream().table("wc.ks.t")))
        .containsExactly(List.of("11|1", "12|2"));
  }

  @Tag("gate")
  @Test
  void neitherAnExpiryNorAPartitionsFirstRowIsADeletion() throws Exception {
    spark.sql(
        "CREATE TABLE wc.ks.s TBLPROPERTIES ('cql' = 'k int, c int, s int static, PRIMARY KEY (k, c)')");
    spark.sql("INSERT INTO wc.ks.s VALUES (1, null, 1)");
    spark.conf().set("spark.colonnade.ttl", "1");
    spark.sql("INSERT INTO wc.ks.s VALUES (2, 2, 2)");
    spark.conf().unset("spark.colonnade.ttl");
    while (spark.table("wc.ks.s").count() > 1) {
      Thread.sleep(200);
    }
    spark.sql("INSERT INTO wc.ks.s VALUES (1, 5, 1)");
    assertThat(batches(spark.readStream().option("changesSince", "3").table("wc.ks.s")))
        .containsExactly(List.of("1|5|1"));
  }

  @Tag("gate")
  @Test
  void whatCannotBeFollowedIsRefusedWithTheCause() throws Exception {
    Dataset<Row> old = changes();
    batches(old);
    spark.sql("ALTER TABLE wc.ks.t ADD COLUMNS (w int)");
    assertThatThrownBy(() -> batches(old)).hasMessageContaining("has gained the column w");
    spark.sql("REPLACE TABLE wc.ks.t TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, v int')");
    assertThatThrownBy(() -> batches(changes())).hasMessageContaining("another table");

    Folders.delete(folder.resolve("saved"));
    assertThatThrownBy(() -> batches(format().option("changesSince", "99").load(table())))
        .hasMessageContaining("at version 99");
    assertThatThrownBy(() -> batches(format().option("versionAsOf", "1").load(table())))
        .hasMessageContaining("versionAsOf is not for a stream");
    assertThatThrownBy(() -> batches(spark.readStream().table("wc.ks.t.cells")))
        .hasMessageContaining("cannot be read as a stream");
    spark.sql("INSERT INTO wc.ks.t VALUES (1, 1)");
    Maintenance.sstables(spark, "wc.ks.t", folder.resolve("files").toString(), "nb");
    assertThatThrownBy(() -> batches(format().load(folder.resolve("files/ks/t").toString())))
        .hasMessageContaining("Only a store's tables have commits");
  }

  private String table() {
    return folder.resolve("store/ks/t").toString();
  }

  private DataStreamReader format() {
    return spark.readStream().format("colonnade");
  }

  private Dataset<Row> changes() {
    return format().option("view", "changes").load(table());
  }

  /** The batches of one run from the test's checkpoint. */
  private static List<List<String>> batches(Dataset<Row> stream) throws Exception {
    List<List<String>> batches = Collections.synchronizedList(new ArrayList<>());
    run(stream, (rows, id) -> batches.add(Rows.of(rows)));
    return batches;
  }

  private static void run(Dataset<Row> stream, VoidFunction2<Dataset<Row>, Long> sink)
      throws Exception {
    stream
        .writeStream()
        .queryName("follower")
        .trigger(Trigger.AvailableNow())
        .foreachBatch(sink)
        .start()
        .awaitTermination();
  }
}
