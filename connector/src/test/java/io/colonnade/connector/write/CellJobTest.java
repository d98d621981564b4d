package io.colonnade.connector.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.ColonnadeException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code RetriedTaskTest} covers a second attempt, which the shared Spark never makes. */
class CellJobTest {
  @Test
  void anUnrepeatableCopyCommitsAllTasksOrReportsTheCause(@TempDir Path folder) {
    SparkSession spark = Sparks.shared();
    Path from = folder.resolve("from");
    Path to = folder.resolve("to");
    spark
        .range(100)
        .write()
        .format("colonnade")
        .option("cql", "id bigint PRIMARY KEY")
        .save(from.toString());

    assertThatThrownBy(
            () ->
                UnrepeatableCopy.run(
                    spark, from, to, new ColonnadeException("No replica answered")))
        .isInstanceOf(ColonnadeException.class)
        .hasMessage("No replica answered");
    assertThatThrownBy(() -> spark.read().format("colonnade").load(to.toString()))
        .hasMessageContaining("There is no table");

    assertThat(UnrepeatableCopy.run(spark, from, to, null)).isEqualTo(100);
    assertThat(spark.read().format("colonnade").load(to.toString()).collectAsList())
        .containsExactlyInAnyOrderElementsOf(spark.range(100).toDF().collectAsList());
  }
}
