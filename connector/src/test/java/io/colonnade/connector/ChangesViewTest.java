package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import java.nio.file.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table's changes through SQL and the format. The oracle is Spark's EXCEPT of two versions. */
class ChangesViewTest {
  @TempDir Path store;

  @Test
  void changesThroughSqlAndTheFormat() {
    SparkSession spark = Sparks.withExtensions(Sparks.catalog("wc", store));
    spark.sql("CREATE NAMESPACE wc.ks");
    spark.sql(
        "CREATE TABLE wc.ks.t TBLPROPERTIES ('cql' = 'k int, c int, s text STATIC, v list<int>, PRIMARY KEY (k, c)')");
    spark.sql("INSERT INTO wc.ks.t SELECT int(id / 3), int(id % 3), 'a', array(1) FROM range(30)");
    spark.sql("INSERT INTO wc.ks.t VALUES (1, 0, 'b', array(1)), (2, 7, 'a', array(2))");
    spark.sql("DELETE FROM wc.ks.t WHERE k = 3 AND c >= 1");
    assertThatThrownBy(() -> Rows.of(spark.table("wc.ks.t.changes")))
        .hasMessageContaining("set either the option changesSince");

    spark.sql("SET spark.colonnade.changesSince = 2");
    Dataset<Row> changes = spark.table("wc.ks.t.changes");
    Dataset<Row> before = spark.sql("SELECT * FROM wc.ks.t VERSION AS OF 2");
    Dataset<Row> gone = changes.where("_change_type IN ('delete', 'update_preimage')");
    assertThat(Rows.of(gone.drop("_change_type")))
        .hasSize(5)
        .isEqualTo(Rows.of(before.except(spark.table("wc.ks.t"))));
    assertThat(changes.queryExecution().executedPlan().toString()).doesNotContain("Exchange");
    assertThat(Rows.of(changes.groupBy("k", "s").count()))
        .containsExactly("1|a|3", "1|b|3", "2|a|1", "3|a|2");
    assertThat(Rows.of(changes.where("k = 1 AND c = 2")))
        .containsExactly("1|2|a|[1]|update_preimage", "1|2|b|[1]|update_postimage");

    assertThat(Rows.of(format(spark, "diff", "2").option("versionAsOf", 3).load().where("c > 1")))
        .containsExactly(
            "1|2|a|[1]|update_preimage|[s]",
            "1|2|b|[1]|update_postimage|[s]",
            "2|7|a|[2]|insert|null");
    assertThatThrownBy(() -> format(spark, "changes", "9").load().count())
        .hasMessageContaining("has no version 9");
    assertThatThrownBy(() -> format(spark, "changes", "4").option("versionAsOf", 3).load().count())
        .hasMessageContaining("no later than the state that is being read");
    assertThatThrownBy(() -> format(spark, "", "2").load().count())
        .hasMessageContaining("read ks.t.changes");
  }

  private DataFrameReader format(SparkSession spark, String view, String since) {
    return spark
        .read()
        .format("colonnade")
        .option("path", store.resolve("ks/t").toString())
        .option("view", view)
        .option("changesSince", since);
  }
}
