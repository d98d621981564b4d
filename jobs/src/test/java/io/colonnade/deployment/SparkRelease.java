package io.colonnade.deployment;

import io.colonnade.storage.testing.Downloads;
import java.util.List;

/** The builds of Spark that the one jar must serve. */
enum SparkRelease {
  V3_5("2.12", "3.5.10", "3.3.4"),
  V3_5_SCALA_2_13("2.13", "3.5.10", "3.3.4"),
  V4_0("2.13", "4.0.5", "3.4.1"),
  V4_1("2.13", "4.1.2", "3.4.2"),
  V4_3("2.13", "4.3.0", "3.5.0");

  private final String scala;
  private final String version;
  private final String hadoop;

  SparkRelease(String scala, String version, String hadoop) {
    this.scala = scala;
    this.version = version;
    this.hadoop = hadoop;
  }

  /** The version of Hadoop that this build bundles. */
  String hadoop() {
    return hadoop;
  }

  List<String> jars() {
    return Downloads.classPath("org.apache.spark:spark-sql_" + scala + ":" + version);
  }
}
