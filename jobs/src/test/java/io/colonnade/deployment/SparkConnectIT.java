package io.colonnade.deployment;

import static io.colonnade.deployment.Server.HOST;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.testing.Downloads;
import io.colonnade.storage.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A PySpark client with no JVM and no jar, against a Spark Connect server that has the jobs jar.
 */
@Tag("gate")
final class SparkConnectIT {
  private static final String CLIENT =
      """
      import sys
      from pyspark.errors import PySparkException
      from pyspark.sql import SparkSession

      spark: SparkSession = SparkSession.builder.remote(sys.argv[1]).getOrCreate()
      spark.conf.set("spark.sql.session.timeZone", "UTC")
      name: str = "O'Malley"
      spark.sql(
          "SELECT pet_uuid(:name) AS pet_chip_id, timestamp_seconds(second) AS time, heart_rate"
          " FROM VALUES (0, 60), (600, 170), (900, 180), (1000, 0), (7200, 70) AS t(second, heart_rate)",
          {"name": name},
      ).write.format("colonnade").option(
          "cql", "pet_chip_id uuid, time timestamp, heart_rate int, PRIMARY KEY (pet_chip_id, time)"
      ).save(sys.argv[2])
      readings = spark.read.format("colonnade").load(sys.argv[2])
      print("rows", readings.count())
      hours = spark.sql("SELECT * FROM rollup(TABLE({r}), 'hour', fill => 'last')", r=readings)
      print("hours", hours.orderBy("bucket").toPandas()[["max_rate", "filled"]].values.tolist())
      readings.createOrReplaceTempView("readings")
      days = spark.sql(
          "SELECT * FROM daily(TABLE(readings)) WHERE pet_chip_id = pet_uuid(:name)", {"name": name}
      )
      print("days", [(day.readings, day.time_avg_rate) for day in days.collect()])
      alerts = spark.sql("SELECT * FROM alerts(TABLE(readings), high => :high)", {"high": 160})
      print("alerts", [(alert.kind, alert.minutes) for alert in alerts.orderBy("started").collect()])
      try:
          spark.sql("SELECT * FROM rollup(TABLE(readings), 'often')").collect()
      except PySparkException as failure:
          print("refused", "'often' is not a width" in str(failure))
      """;

  @Test
  void aClientWritesReadsAndCallsTheAnalyses(@TempDir Path folder) throws IOException {
    Path python = Downloads.folder("pyspark-connect-4.1.2", SparkConnectIT::install);
    int port = Server.freePort();
    try (Server server = start(python, port)) {
      server.await("Spark Connect server started");
      Path log = folder.resolve("log");
      ProcessBuilder client =
          new ProcessBuilder(
                  python.resolve("bin/python").toString(),
                  "-c",
                  CLIENT,
                  "sc://" + HOST + ":" + port,
                  folder.resolve("readings").toString())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile());
      Processes.start(client).onExit().join();
      // The rates hold for 10, 5, 15 and 15 minutes.
      double overTime = (60 * 10 + 170 * 5 + 180 * 15 + 70 * 15) / 45.0;
      assertThat(Files.readAllLines(log))
          .contains(
              "rows 5",
              "hours [[180, False], [180, True], [70, False]]",
              "days [(4, " + overTime + ")]",
              "alerts [('high', 5.0), ('gap', 105.0)]",
              "refused True");
    }
  }

  private static void install(Path folder) {
    Processes.run(
        List.of(
            "micromamba",
            "create",
            "--yes",
            "--prefix=" + folder,
            "--channel=conda-forge",
            StandaloneCluster.PYSPARK,
            "grpcio",
            "grpcio-status",
            "googleapis-common-protos",
            "zstandard"));
  }

  private static Server start(Path python, int port) throws IOException {
    Path home;
    try (Stream<Path> files = Files.walk(python, 4)) {
      home = files.filter(file -> file.endsWith("site-packages/pyspark")).findAny().orElseThrow();
    }
    return new Server(
        List.of(
            home.resolve("bin/spark-submit").toString(),
            "--class=org.apache.spark.sql.connect.service.SparkConnectServer",
            "--master=local[2]",
            "--jars=" + Built.JOBS,
            "--driver-java-options=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
            "--conf=spark.connect.grpc.binding.address=" + HOST,
            "--conf=spark.connect.grpc.binding.port=" + port,
            "--conf=spark.sql.extensions=io.colonnade.connector.ColonnadeExtensions,"
                + "io.colonnade.jobs.AnalysisExtensions",
            "--conf=spark.ui.enabled=false",
            "--conf=spark.sql.shuffle.partitions=2",
            "spark-internal"),
        Map.of(
            "JAVA_HOME", System.getProperty("java.home"),
            "SPARK_HOME", home.toString(),
            "SPARK_LOCAL_IP", HOST));
  }
}
