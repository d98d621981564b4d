package io.colonnade.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.testing.Downloads;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

/** One jar, compiled against the oldest Spark, behaves the same on each. */
final class SparkReleasesIT {
  private static final String[] ESSENTIALS = {
    "io.colonnade.connector.contract.ContractTest",
    "io.colonnade.connector.read.PlanShapeTest",
    "io.colonnade.connector.StoreWriteTest",
    "io.colonnade.connector.ClusterWriteTest",
    "io.colonnade.jobs.CommandsTest"
  };

  @ParameterizedTest
  @EnumSource
  void everyLinkResolves(SparkRelease spark) throws IOException {
    assertThat(Linkage.faults(Built.JOBS, spark.jars())).isEmpty();
  }

  @Test
  void theNewestSparkKeepsContractPlansWritesAndCommands() {
    run(SparkRelease.V4_3, ESSENTIALS);
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "V4_3")
  void soDoesEveryOther(SparkRelease spark) {
    run(spark, ESSENTIALS);
  }

  @Tag("slow")
  @Test
  void theNewestSparkPassesEveryTest() {
    // Apart, as in the build: each module's tests share one node and its keyspaces.
    run(SparkRelease.V4_3, "io.colonnade.connector");
    run(SparkRelease.V4_3, "io.colonnade.jobs");
  }

  /** The connector's own jar comes first, so that only the commands come from the other. */
  private static void run(SparkRelease spark, String... tests) {
    ChildTests.run(
        Built.JOBS,
        List.of(
            spark.jars(),
            Downloads.classPath(ChildTests.DRIVER),
            List.of(Built.CONNECTOR.toString())),
        tests);
  }
}
