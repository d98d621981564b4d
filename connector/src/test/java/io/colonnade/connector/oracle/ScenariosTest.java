package io.colonnade.connector.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the file answers.scenarios, whose first lines give its grammar. */
class ScenariosTest {
  private static final String REFUSED = "refused: ";

  @TestFactory
  Stream<DynamicTest> scenarios() throws IOException {
    String text;
    try (InputStream in = ScenariosTest.class.getResourceAsStream("/answers.scenarios")) {
      text = new String(in.readAllBytes(), UTF_8);
    }
    boolean isOlder = Sparks.shared().version().matches("(3|4\\.0)\\..*");
    return Arrays.stream(text.split("(?m)^# ", -1))
        .skip(1)
        .map(scenario -> scenario.lines().filter(line -> !line.isBlank()).toList())
        .filter(lines -> !(isOlder && lines.get(0).endsWith("(Spark 4.1)")))
        .map(lines -> DynamicTest.dynamicTest(lines.get(0), () -> run(lines)));
  }

  private static void run(List<String> lines) {
    Path folder = Folders.temporary();
    Map<String, String> settings = new HashMap<>(Sparks.catalog("wc", folder.resolve("store")));
    settings.putAll(Sparks.catalog("other", folder.resolve("store")));
    SparkSession spark = Sparks.withExtensions(settings);
    spark.sql("CREATE NAMESPACE wc.k");
    spark.sql("USE wc.k");
    try {
      for (String line : lines.subList(1, lines.size())) {
        check(spark, line.replace("@DIR@", folder.toString()));
      }
    } finally {
      spark.catalog().clearCache();
    }
  }

  private static void check(SparkSession spark, String line) {
    String[] parts = line.split(" => ", 2);
    String statement = parts[0];
    if (parts.length == 1) {
      spark.sql(statement).collect();
    } else if (parts[1].startsWith(REFUSED)) {
      assertThatThrownBy(() -> spark.sql(statement).collect(), "%s", statement)
          .hasMessageContaining(parts[1].substring(REFUSED.length()));
    } else {
      assertThat(spark.sql(statement).collectAsList().stream().map(row -> row.mkString("|")))
          .as("%s", statement)
          .containsExactly(parts[1].split(" ; ", -1));
    }
  }
}
