package io.colonnade.deployment;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.colonnade.storage.testing.Downloads;
import io.colonnade.storage.testing.SampleBackups;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** HDFS and S3, through the oldest Hadoop and the newest. Each test has a JVM of its own. */
final class FileSystemsIT {
  @Tag("gate")
  @Test
  void commitsOnHdfs() {
    ChildTests.run(Built.CONNECTOR, List.of(SparkRelease.V3_5.jars()), OnHdfs.class.getName());
  }

  @Tag("slow")
  @Test
  void commitsOnHdfsWithTheNewestClient() {
    ChildTests.run(Built.CONNECTOR, List.of(SparkRelease.V4_3.jars()), OnHdfs.class.getName());
  }

  @Tag("gate")
  @Test
  void readsFromTwoS3Endpoints() {
    runWithS3(SparkRelease.V3_5, OnTwoEndpoints.class);
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource(names = {"V3_5", "V4_3"})
  void requestsToS3(SparkRelease spark) {
    runWithS3(spark, OnS3.class);
  }

  @Tag("slow")
  @Test
  void readsAMedusaBucketFromS3() {
    assumeTrue(SampleBackups.arePresent());
    runWithS3(SparkRelease.V3_5, MedusaOnS3.class);
  }

  private static void runWithS3(SparkRelease spark, Class<?> tests) {
    List<String> s3 = Downloads.classPath("org.apache.hadoop:hadoop-aws:" + spark.hadoop());
    ChildTests.run(Built.CONNECTOR, List.of(spark.jars(), s3), tests.getName());
  }
}
