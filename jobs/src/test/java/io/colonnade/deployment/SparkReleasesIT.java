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
    "io.colonnade.connector.oracle.ScenariosTest",
    "io.colonnade.connector.read.PlanShapeTest",
    "io.colonnade.connector.read.OptimizerFaultsTest",
    "io.colonnade.connector.read.GoodGuestTest",
    "io.colonnade.connector.OneSnapshotTest",
    "io.colonnade.connector.StoreWriteTest",
    "io.colonnade.connector.ClusterWriteTest",
    "io.colonnade.connector.write.delta.StoreStatementsTest",
    "io.colonnade.connector.write.delta.ClusterStatementsTest",
    "io.colonnade.jobs.SimulationCommandsTest",
    "io.colonnade.jobs.IngestCommandTest",
    "io.colonnade.jobs.AnalysisCommandsTest",
    "io.colonnade.jobs.AnalysisFunctionsTest",
    "io.colonnade.jobs.ExportCommandTest",
    "io.colonnade.jobs.parquet.ParquetJobTest",
    "io.colonnade.connector.read.RunRowsTest",
    "io.colonnade.jobs.SqlCommandTest",
    "io.colonnade.jobs.CommonOptionsTest",
    "io.colonnade.jobs.CompactCommandTest",
    "io.colonnade.jobs.ClusterCommandsTest"
  };

  @ParameterizedTest
  @EnumSource
  void everyLinkResolves(SparkRelease spark) throws IOException {
    assertThat(Linkage.faults(Built.JOBS, spark.jars())).isEmpty();
  }

  @Tag("gate")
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

  @Tag("slow")
  @Test
  void theNewestSparkAnswersEveryOneOfSparksOwnQueries() {
    ChildTests.runSlow(
        Built.JOBS, libraries(SparkRelease.V4_3), "io.colonnade.connector.oracle.SparkQueriesTest");
  }

  private static void run(SparkRelease spark, String... tests) {
    ChildTests.run(Built.JOBS, libraries(spark), tests);
  }

  /** The connector's own jar comes first, so that only the commands come from the other. */
  private static List<List<String>> libraries(SparkRelease spark) {
    return List.of(
        spark.jars(), Downloads.classPath(ChildTests.DRIVER), List.of(Built.CONNECTOR.toString()));
  }
}
