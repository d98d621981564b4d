package io.colonnade.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.Rows;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.jobs.Recipes;
import io.colonnade.storage.testing.CassandraVersion;
import io.colonnade.storage.testing.Downloads;
import io.colonnade.storage.testing.Processes;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the nightly recipe in a child JVM. Iceberg's runtime is built for one Spark and registers a
 * data source, so it stays off the class path of the other tests.
 */
@Tag("gate")
final class IcebergRecipeTest {
  private static final String TITLE = "Load each night's backup into Iceberg";
  private static final String ICEBERG = "org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.9.2";
  private static final String RESULT = "The lake holds ";

  @Test
  void theLakeEqualsTheClusterAfterTheMerge(@TempDir Path lake) {
    List<String> command = new ArrayList<>(List.of(Processes.jdkTool("java")));
    command.addAll(CassandraVersion.QUICK_START);
    command.addAll(
        List.of(
            "@" + Built.ROOT.resolve("bin/jvm.options"),
            "-Xmx1g",
            "-Dcolonnade.root=" + Built.ROOT,
            "-cp",
            System.getProperty("java.class.path") + File.pathSeparator + Downloads.jar(ICEBERG),
            Nights.class.getName(),
            Recipes.node().dataDirectory().toString(),
            lake.toString()));
    assertThat(Processes.run(command).lines().filter(line -> line.startsWith(RESULT)))
        .containsExactly(RESULT + Recipes.onTuesday(), RESULT + Recipes.onTuesday());
  }

  /** Runs the first night once and the second twice, given the folders of the backups and lake. */
  public static final class Nights {
    private Nights() {}

    public static void main(String[] folders) throws IOException {
      Properties given = new Properties();
      given.load(new StringReader(Recipes.blocks(TITLE, "properties").get(0)));
      Map<String, String> places = Map.of("/backups", folders[0], "/lake", folders[1]);
      Map<String, String> settings = new HashMap<>();
      given.forEach(
          (key, value) -> settings.put((String) key, places.getOrDefault(value, (String) value)));
      List<String> nights = Recipes.blocks(TITLE, "sql");
      Recipes.runSql(Sparks.newSession(settings), nights.get(0));
      for (int run = 0; run < 2; run++) {
        SparkSession spark = Sparks.newSession(settings);
        Recipes.runSql(spark, nights.get(1));
        System.out.println(RESULT + Rows.of(spark.table("lake.sales.orders")));
      }
      Sparks.shared().stop();
    }
  }
}
