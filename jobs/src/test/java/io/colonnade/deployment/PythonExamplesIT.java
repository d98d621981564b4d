package io.colonnade.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.Downloads;
import io.colonnade.storage.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's Python, in PySpark, with its paths and hosts pointed at this test's own. */
@Tag("slow")
final class PythonExamplesIT {
  private static final String PET = "123e4567-e89b-12d3-a456-426655440b23";

  @Test
  void theExamplesRun(@TempDir Path folder) throws IOException {
    try (CassandraNode node = CassandraNode.builder().start()) {
      node.createKeyspace("pets");
      node.execute(
          "CREATE TABLE pets.heartrate_v2"
              + " (pet_chip_id uuid, time timestamp, heart_rate int, PRIMARY KEY (pet_chip_id, time))");
      for (int rate : new int[] {60, 71}) {
        node.execute(
            "INSERT INTO pets.heartrate_v2 (pet_chip_id, time, heart_rate) VALUES (%s, %d, %2$d)"
                .formatted(PET, rate));
      }
      Path snapshot = node.snapshot("pets", "heartrate_v2");
      for (String copy : List.of("backups", "backups/node1", "backups/node2")) {
        Path keyspace = Files.createDirectories(folder.resolve(copy).resolve("pets"));
        Files.createSymbolicLink(keyspace.resolve("heartrate_v2"), snapshot);
      }
      Files.createSymbolicLink(folder.resolve("connector"), Built.ROOT.resolve("connector"));
      String script =
          String.join(
              "\n",
              "from pyspark.sql import SparkSession",
              example("docs/notebooks.md"),
              example("README.md")
                  .replace("s3a://", "")
                  .replace("cassandra1", node.host() + ":" + node.port()),
              "df = live.toDF('pet', 'time', 'hr')",
              example("docs/store.md"),
              "print('stored', spark.read.format('colonnade').load('data/t').agg({'hr': 'sum'}).first()[0])");

      assertThat(python(script, folder))
          .containsPattern("123e4567.*\\| *65\\.5\\|")
          .contains("stored 131");
    }
  }

  private static String example(String page) throws IOException {
    return Pattern.compile("(?s)```python\n(.*?)```")
        .matcher(Files.readString(Built.ROOT.resolve(page)))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  private static String python(String script, Path folder) throws IOException {
    Path programs = Downloads.condaForge(StandaloneCluster.PYSPARK).resolve("bin");
    Path log = folder.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(programs.resolve("python").toString(), "-c", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().remove("SPARK_HOME");
    builder.environment().put("PYSPARK_PYTHON", builder.command().get(0));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("SPARK_LOCAL_IP", Server.HOST);
    int status = Processes.start(builder).onExit().join().exitValue();
    assertThat(status).as("%s", Files.readString(log)).isZero();
    return Files.readString(log);
  }
}
