package io.colonnade.connector.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A table's files show its columns in the order in which its cluster does. */
class ColumnOrderTest {
  private static final String COLUMNS =
      "k int, c int, zone text static, areas set<int> static, tags list<int>,"
          + " shipping frozen<address>, billing address, PRIMARY KEY (k, c)";
  private static final String TYPE = "CREATE TYPE address (city text);";

  private static CassandraNode node;
  private static SparkSession spark;

  @BeforeAll
  static void backUp() {
    node = CassandraNode.shared();
    node.createKeyspace("ordered");
    Map<String, String> settings = new HashMap<>(Sparks.catalog("backup", node.dataDirectory()));
    settings.put("spark.sql.catalog.backup.snapshot", "ordered");
    settings.put("spark.sql.catalog.live", Sparks.CATALOG);
    node.settings().forEach((key, value) -> settings.put("spark.sql.catalog.live." + key, value));
    spark = Sparks.newSession(settings);
    node.execute(TYPE.replace("address", "ordered.address"));
    node.execute("CREATE TABLE ordered.plain (" + COLUMNS + ")");
    spark.sql(
        "CREATE TABLE live.ordered.declared TBLPROPERTIES ('cql' = '%s CREATE TABLE declared (%s)')"
            .formatted(TYPE, COLUMNS));
    for (String table : List.of("plain", "declared")) {
      node.execute(
          "INSERT INTO ordered.%s (k, c, zone, areas, tags, shipping, billing) VALUES (1, 2, 'z', {3}, [4], {city: 'Ship'}, {city: 'Bill'})"
              .formatted(table));
    }
    node.snapshotKeyspace("ordered", "ordered");
    node.flush("system_schema");
  }

  @ParameterizedTest
  @CsvSource({
    "plain, k c areas zone billing shipping tags",
    "declared, k c zone areas tags shipping billing"
  })
  void everySourceOfTheDefinitionGivesOneOrder(String table, String order, @TempDir Path scratch)
      throws IOException {
    String[] expected = order.split(" ");
    Path live = node.tableDirectory("ordered", table);
    Path snapshot = live.resolve("snapshots/ordered");
    Path bare = Folders.copy(snapshot, scratch.resolve(table));
    Files.delete(bare.resolve("schema.cql"));
    String described =
        TYPE + node.execute("DESCRIBE TABLE ordered." + table).one().getString("create_statement");
    String typed =
        TYPE
            + "CREATE TABLE t (c int, k int, shipping frozen<address>, tags list<int>, billing address,"
            + " zone text static, areas set<int> static, PRIMARY KEY (k, c))";

    assertThat(spark.table("live.ordered." + table).columns()).containsExactly(expected);
    assertThat(spark.table("backup.ordered." + table).columns()).containsExactly(expected);
    assertThat(columns(live, null)).containsExactly(expected);
    assertThat(columns(snapshot, described)).containsExactly(expected);
    assertThat(columns(snapshot, typed)).containsExactly(expected);
    assertThat(columns(live, typed)).containsExactly(expected);
    assertThat(columns(bare, described)).containsExactly(expected);
    // These files have no other source for the table's column order.
    assertThat(columns(bare, typed))
        .containsExactly("c", "k", "shipping", "tags", "billing", "zone", "areas");
    assertThat(columns(bare, null))
        .containsExactly("key", "column1", "areas", "zone", "billing", "shipping", "tags");
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "declared"})
  void aRestoreByPositionSwapsNothing(String table) {
    node.execute("DELETE FROM ordered.%s WHERE k = 1".formatted(table));

    spark.sql("INSERT INTO live.ordered.%s SELECT * FROM backup.ordered.%1$s".formatted(table));

    assertThat(Answers.of(node.execute("SELECT shipping.city, billing.city FROM ordered." + table)))
        .containsExactly("Ship|Bill");
  }

  private static String[] columns(Path folder, String cql) {
    return spark.read().format("colonnade").option("cql", cql).load(folder.toString()).columns();
  }
}
