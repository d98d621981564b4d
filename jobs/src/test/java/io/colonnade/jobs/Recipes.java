package io.colonnade.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.testing.CassandraNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The page of recipes, and the cluster and backups that it speaks of. */
public final class Recipes {
  private static final Path PAGE = Path.of(System.getProperty("colonnade.root"), "docs/recipes.md");

  private static List<String> onTuesday = List.of();

  private Recipes() {}

  /** The code blocks of one language in the section whose title starts with some words. */
  public static List<String> blocks(String title, String language) {
    try {
      String page = Files.readString(PAGE);
      assertThat(page).contains("# " + title);
      String section = page.substring(page.indexOf("# " + title)).split("\n## ", 2)[0];
      List<String> blocks =
          Pattern.compile("(?s)```" + language + "\n(.*?)```")
              .matcher(section)
              .results()
              .map(block -> block.group(1))
              .toList();
      assertThat(blocks).as(title).isNotEmpty();
      return blocks;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a block's statements, and returns the result of the last. */
  public static Dataset<Row> runSql(SparkSession spark, String block) {
    return Pattern.compile(";\n")
        .splitAsStream(block)
        .map(spark::sql)
        .reduce((a, b) -> b)
        .orElseThrow();
  }

  /** The node, which has the table and its two snapshots. */
  public static synchronized CassandraNode node() {
    CassandraNode node = CassandraNode.shared();
    if (onTuesday.isEmpty()) {
      node.createKeyspace("sales");
      node.createKeyspace("market");
      node.execute(blocks("Recipes", "cql").get(0));
      String insert = "INSERT INTO sales.orders (customer, number, total) VALUES (?, ?, ?)";
      node.execute(insert, "ann", 1, 10);
      node.execute(insert, "ann", 2, 20);
      node.execute(insert, "bob", 1, 30);
      node.execute(insert, "bob", 2, 31);
      node.execute(insert, "cy", 1, 35);
      node.snapshotKeyspace("sales", "monday");
      node.execute(insert, "ann", 2, 25);
      node.execute(insert, "dee", 1, 40);
      node.execute("DELETE FROM sales.orders WHERE customer = 'bob' AND number > 1");
      node.execute("DELETE FROM sales.orders WHERE customer = 'cy'");
      node.snapshotKeyspace("sales", "tuesday");
      onTuesday =
          node.execute("SELECT * FROM sales.orders").all().stream()
              .map(row -> row.getString(0) + "|" + row.getInt(1) + "|" + row.getInt(2))
              .sorted()
              .toList();
    }
    return node;
  }

  /** What the node answered when Tuesday's snapshot was taken. */
  public static synchronized List<String> onTuesday() {
    return onTuesday;
  }
}
