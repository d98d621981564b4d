package io.colonnade.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.Rows;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the recipes as they are written. One node stands for both of their clusters. */
final class RecipesTest {
  private static final Pattern COMMAND =
      Pattern.compile("(?ms)^\\$ bin/colonnade (.*?)\n(.*?)(?=^\\$ |\\z)");
  private static final Pattern WORD = Pattern.compile("\"(.*?)\"|'(.*?)'|(\\S+)");

  @TempDir Path folder;

  @Tag("gate")
  @Test
  void provingAMigration() {
    runCommands("Prove a migration");
  }

  @Test
  void restoringOneCustomer() {
    runCommands("Restore one customer");
  }

  @Test
  void erasingAListOfKeys() {
    String title = "Erase a list of keys";
    SparkSession spark = Sparks.newSession(Sparks.catalog("wc", folder));
    assertThat(Rows.of(Recipes.runSql(spark, Recipes.blocks(title, "sql").get(0))))
        .isEqualTo(Recipes.blocks(title, "text").get(0).replace(" | ", "|").lines().toList());
  }

  /** A line of three dots stands for the line on a backup's coverage. */
  private void runCommands(String title) {
    CassandraNode node = Recipes.node();
    String commands =
        String.join("", Recipes.blocks(title, "console"))
            .replaceAll("db[12]", node.host() + ":" + node.port())
            .replace("data/", folder + "/")
            .replace("/backups", node.dataDirectory().toString())
            .replace("\\`", "`");
    List<MatchResult> examples = COMMAND.matcher(commands).results().toList();
    assertThat(examples).isNotEmpty();
    for (MatchResult example : examples) {
      Run run =
          Run.of(WORD.matcher(example.group(1)).results().map(RecipesTest::unquoted).toList());
      String expected = example.group(2);
      assertThat(run.status()).as(run.err()).isEqualTo(expected.contains(" differs ") ? 3 : 0);
      if (expected.endsWith("...\n")) {
        assertThat(run.out()).startsWith(expected.replace("...\n", "Ring coverage"));
      } else {
        assertThat(run.out()).as(example.group(1)).isEqualTo(expected);
      }
    }
  }

  private static String unquoted(MatchResult word) {
    return Stream.of(1, 2, 3).map(word::group).filter(Objects::nonNull).findFirst().orElseThrow();
  }
}
