package io.colonnade.connector.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.colonnade.connector.Maintenance;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files of materialized views, which keep live cells in rows that are gone. */
class ViewsTest {
  private static final String BASE =
      "CREATE TABLE views.base (k int, c int, a int, b int, d int, PRIMARY KEY (k, c));";
  private static final String KEYED = " FROM views.base WHERE k IS NOT NULL AND c IS NOT NULL";
  private static final String BY_VALUE =
      "CREATE MATERIALIZED VIEW views.by_value AS SELECT *"
          + KEYED
          + " AND a IS NOT NULL PRIMARY KEY (a, k, c);";
  private static final String BY_KEY =
      "CREATE MATERIALIZED VIEW views.by_key AS SELECT k, c, b" + KEYED + " PRIMARY KEY (c, k);";

  private static CassandraNode node;
  private static SparkSession spark;

  @TempDir Path copy;

  @BeforeAll
  static void write() {
    node = CassandraNode.shared();
    node.createKeyspace("views");
    List.of(BASE, BY_VALUE, BY_KEY).forEach(node::execute);
    node.disableCompaction("views");
    Random random = new Random(1);
    for (int i = 1; i <= 600; i++) {
      String using = " USING TIMESTAMP " + (10 * i + random.nextInt(100));
      String ttl = random.nextInt(3) == 0 ? " AND TTL 5000" : "";
      int k = random.nextInt(10);
      int c = random.nextInt(8);
      String where = " WHERE k = " + k + " AND c = " + c;
      String value = random.nextInt(4) == 0 ? "null" : "" + random.nextInt(3);
      node.execute(
          switch (random.nextInt(12)) {
            case 0 -> "DELETE FROM views.base" + using + where;
            case 1 ->
                "INSERT INTO views.base (k, c, a, b) VALUES (%d, %d, %s, %d)"
                        .formatted(k, c, value, i)
                    + using
                    + ttl;
            default ->
                "UPDATE views.base"
                    + using
                    + ttl
                    + " SET "
                    + "abd".charAt(i % 3)
                    + " = "
                    + value
                    + where;
          });
      if (i % 200 == 0) {
        node.flush("views");
      }
    }
    node.snapshotKeyspace("views", "night");
    node.flush("system_schema");
    Map<String, String> settings = new HashMap<>(Sparks.catalog("store", Folders.temporary()));
    settings.putAll(Sparks.catalog("files", node.dataDirectory()));
    spark = Sparks.newSession(settings);
  }

  @ParameterizedTest
  @ValueSource(strings = {"by_value", "by_key"})
  void aViewReadsAsOnTheServerBeforeAndAfterItsTtlsRunOut(String view) {
    Maintenance.copy(spark, "files.views." + view, "store.views." + view);
    for (Instant now : List.of(Instant.now(), Instant.now().plusSeconds(10_000))) {
      List<String> expected = select(view, now);
      DataFrameReader reader = spark.read().option("asOf", now.toString());
      assertRows(reader.table("files.views." + view), expected);
      assertRows(reader.table("store.views." + view), expected);
      assertThat(reader.table("files.views." + view).count()).isEqualTo(expected.size());
      assertRows(reader.format("colonnade").load(snapshot(view).toString()), expected);
    }
  }

  @Test
  void aViewAwayFromItsBaseTableAsksForThatTablesDefinition() throws IOException {
    try (Stream<Path> files = Files.list(snapshot("by_value"))) {
      for (Path file : files.toList()) {
        Files.copy(
            file, Files.createDirectories(copy.resolve("by_value")).resolve(file.getFileName()));
      }
    }
    String folder = copy.resolve("by_value").toString();
    List<String> expected = select("by_value", Instant.now());

    assertThatThrownBy(() -> reader().load(folder)).hasMessageContaining("CREATE TABLE of base");
    assertRows(reader().option("cql", BASE).load(folder), expected);

    Files.delete(Path.of(folder, "schema.cql"));
    assertThatThrownBy(() -> reader().load(folder).collectAsList())
        .hasStackTraceContaining("belongs to a materialized view");
    assertRows(reader().option("cql", BASE + BY_KEY + BY_VALUE).load(folder), expected);
  }

  @Test
  void filesWithNoDefinitionAreRefusedWhereAViewAndATableWouldDiffer() throws IOException {
    node.createKeyspace("lapsed");
    String definition = (BASE + BY_VALUE).replace("views.", "lapsed.");
    Stream.of(definition.split(";")).forEach(node::execute);
    node.execute("INSERT INTO lapsed.base (k, c, a) VALUES (1, 1, 1) USING TTL 5000");
    node.execute("UPDATE lapsed.base SET b = 2 WHERE k = 1 AND c = 1");
    node.flush("lapsed");
    Path folder = Files.createDirectory(copy.resolve("by_value"));
    try (Stream<Path> files = Files.walk(node.dataDirectory().resolve("lapsed"), 2)) {
      for (Path file :
          files.filter(any -> any.toString().matches(".*/by_value-.*\\.db")).toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
    String later = Instant.now().plusSeconds(10_000).toString();

    assertThat(reader().load(folder.toString()).count()).isEqualTo(1);
    Dataset<Row> undefined = reader().option("asOf", later).load(folder.toString());
    assertThatThrownBy(undefined::count).hasStackTraceContaining("give their definition");
    assertThatThrownBy(undefined::collectAsList).hasStackTraceContaining("give their definition");
    Sparks.catalog("bare", folder).forEach(spark.conf()::set);
    assertThatThrownBy(() -> Maintenance.copy(spark, "bare.default.by_value", "store.views.bare"))
        .hasStackTraceContaining("give their definition");
    assertThat(
            reader()
                .option("asOf", later)
                .option("cql", definition)
                .load(folder.toString())
                .count())
        .isZero();
  }

  private static DataFrameReader reader() {
    return spark.read().format("colonnade");
  }

  private static void assertRows(Dataset<Row> rows, List<String> expected) {
    assertThat(Answers.of(rows)).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
  }

  private static List<String> select(String view, Instant now) {
    return Answers.of(
        node.session()
            .execute(
                SimpleStatement.newInstance("SELECT * FROM views." + view)
                    .setNowInSeconds((int) now.getEpochSecond())));
  }

  private static Path snapshot(String view) {
    return node.dataDirectory().resolve("views/" + view + "-" + id(view) + "/snapshots/night");
  }

  private static String id(String view) {
    return node.execute(
            "SELECT id FROM system_schema.views WHERE keyspace_name = 'views' AND view_name = ?",
            view)
        .one()
        .getUuid(0)
        .toString()
        .replace("-", "");
  }
}
