package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.connector.write.UnrepeatableCopy;
import io.colonnade.storage.testing.Processes;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shared Spark never retries a task, so the job runs in a JVM of its own. */
@Tag("gate")
class RetriedTaskTest {
  private static final int ROWS_A_TASK = 200_000;

  @Test
  void attemptsThatFailedAfterWritingFilesLeaveNothing(@TempDir Path folder) {
    Path table = folder.resolve("table");
    List<String> command = new ArrayList<>(List.of(Processes.jdkTool("java")));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-Xmx500m", "-Duser.timezone=Asia/Kathmandu"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Job.class.getName(), table.toString()));

    Processes.run(command);

    var rows = Sparks.shared().read().format("colonnade").load(table.toString());
    assertThat(Rows.of(rows.selectExpr("count(*)", "max(unix_seconds(time))")))
        .containsExactly(ROWS_A_TASK + "|" + (ROWS_A_TASK - 1));
    assertThat(Rows.of(rows.select("attempts").distinct().selectExpr("array_join(attempts, ',')")))
        .containsExactly("1,1");
    assertThat(table.resolve("_data").toFile().listFiles()[0].list()).hasSize(2);
  }

  /**
   * Two tasks write the same keys, and the first attempt of each fails near its end. Then a copy
   * that must not be repeated loses a task.
   */
  static final class Job {
    public static void main(String[] arguments) {
      try (SparkSession spark =
          SparkSession.builder()
              .master("local[2,2]")
              .config("spark.driver.host", "127.0.0.1")
              .config("spark.ui.enabled", false)
              .getOrCreate()) {
        UDF1<Long, Integer> attempt =
            id -> {
              int number = TaskContext.get().attemptNumber();
              if (number == 0 && id % ROWS_A_TASK == ROWS_A_TASK - 1) {
                throw new IllegalStateException("Simulated failure");
              }
              return number;
            };
        spark.udf().register("attempt", attempt, DataTypes.IntegerType);
        spark
            .range(0, 2 * ROWS_A_TASK, 1, 2)
            .selectExpr(
                "1 AS k",
                "timestamp_seconds(id % " + ROWS_A_TASK + ") AS time",
                "array_repeat(attempt(id), 2) AS attempts",
                // More than a task can sort at once, so that files exist when it fails.
                "repeat('x', 500) AS filler")
            .write()
            .format("colonnade")
            .option(
                "cql",
                "k int, time timestamp, attempts list<int>, filler text, PRIMARY KEY (k, time)")
            .save(arguments[0]);

        Path table = Path.of(arguments[0]);
        Path keys = table.resolveSibling("keys");
        spark
            .range(100)
            .write()
            .format("colonnade")
            .option("cql", "id bigint PRIMARY KEY")
            .save(keys.toString());
        RuntimeException lost = new IllegalStateException("Simulated loss of a task");
        assertThatThrownBy(
                () -> UnrepeatableCopy.run(spark, keys, table.resolveSibling("copy"), lost))
            .hasMessageContaining("repeating it would double lists");
      }
    }
  }
}
