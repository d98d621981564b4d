package io.colonnade.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.testing.Sparks;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

final class ProgressTest {
  private static final CountDownLatch REPORTED = new CountDownLatch(1);

  @Test
  void aLongStepReportsItsTasksUntilTheCommandEnds() {
    StringWriter text = new StringWriter();
    PrintWriter err =
        new PrintWriter(text) {
          @Override
          public void println(String line) {
            super.println(line);
            if (line.contains("1 of 2 tasks")) {
              REPORTED.countDown();
            }
          }
        };
    SparkSession spark = Sparks.shared();
    Progress progress = new Progress(spark, err);
    try (progress) {
      progress.step("Copying");
      progress.reportAfter(Duration.ofMillis(5));
      JavaSparkContext.fromSparkContext(spark.sparkContext())
          .parallelize(List.of(false, true), 2)
          .map(waits -> waits && REPORTED.await(1, TimeUnit.MINUTES))
          .collect();
    }
    progress.step("Too late");
    assertThat(text.toString())
        .startsWith("Copying...")
        .containsPattern("Copying, 0:00:\\d\\d so far: 1 of 2 tasks done\\.\\.\\.")
        .doesNotContain("Too late");
  }
}
