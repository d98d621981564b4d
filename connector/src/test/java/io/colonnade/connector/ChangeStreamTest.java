package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.backend.store.StoreTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeStreamTest {
  @TempDir Path folder;

  @Test
  void eachCommitComesOnceAndAVersionThatIsGoneIsAnError() throws Exception {
    SparkSession spark = Sparks.newSession(Sparks.catalog("wc", folder.resolve("store")));
    spark.conf().set("spark.sql.streaming.checkpointLocation", folder.resolve("saved").toString());
    spark.sql("CREATE NAMESPACE wc.ks");
    spark.sql("CREATE TABLE wc.ks.t TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, v int')");
    spark.sql("INSERT INTO wc.ks.t VALUES (1, 1), (2, 2)");
    spark.sql("INSERT INTO wc.ks.t VALUES (2, 3)");
    assertThat(batches(spark)).containsExactly(List.of("1|1|insert", "2|3|insert"));

    spark.sql("DELETE FROM wc.ks.t WHERE k = 1");
    Maintenance.compact(spark, "wc.ks.t");
    spark.sql("ALTER TABLE wc.ks.t ADD COLUMNS (w int)");
    spark.sql("INSERT INTO wc.ks.t VALUES (2, 3, 4)");
    assertThat(batches(spark))
        .containsExactly(
            List.of("1|1|null|delete"),
            List.of(),
            List.of(),
            List.of("2|3|4|update_postimage", "2|3|null|update_preimage"));

    spark.sql("INSERT INTO wc.ks.t VALUES (5, 5, 5)");
    spark.sql("INSERT INTO wc.ks.t VALUES (6, 6, 6)");
    StoreTable.open(table(), new Configuration()).cleanUp(Duration.ZERO);
    assertThatThrownBy(() -> batches(spark)).hasMessageContaining("has no version");
  }

  private String table() {
    return folder.resolve("store/ks/t").toString();
  }

  private List<List<String>> batches(SparkSession spark) throws Exception {
    List<List<String>> batches = Collections.synchronizedList(new ArrayList<>());
    spark
        .readStream()
        .format("colonnade")
        .option("view", "changes")
        .load(table())
        .writeStream()
        .queryName("follower")
        .trigger(Trigger.AvailableNow())
        .foreachBatch((VoidFunction2<Dataset<Row>, Long>) (rows, id) -> batches.add(Rows.of(rows)))
        .start()
        .awaitTermination();
    return batches;
  }
}
