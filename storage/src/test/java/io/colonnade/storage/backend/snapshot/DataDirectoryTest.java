package io.colonnade.storage.backend.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlNames;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.CassandraVersion;
import io.colonnade.storage.testing.TextRows;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DataDirectoryTest {
  private static final Configuration HADOOP = new Configuration();
  private static final List<String> TABLES =
      List.of("Drifted", "dense", "key_only", "never_written", "reborn", "sparse");

  @Test
  void liveFilesAndSnapshotsGiveTheServersAnswers() {
    assertTablesEqualTheServers(CassandraNode.shared());
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource(names = {"V3_11", "V4_1"})
  void soDoThoseOfOlderServers(CassandraVersion version) {
    try (CassandraNode node = CassandraNode.builder().version(version).start()) {
      assertTablesEqualTheServers(node);
    }
  }

  @Test
  void aTagShowsTheTablesAsTheyWere() {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace("tagged");
    node.execute("CREATE TABLE tagged.t (k int PRIMARY KEY)");
    node.execute("INSERT INTO tagged.t (k) VALUES (1)");
    node.snapshotKeyspace("tagged", "before");
    node.execute("DROP TABLE tagged.t");
    node.execute("CREATE TABLE tagged.t (k text PRIMARY KEY)");
    node.execute("CREATE TABLE tagged.later (k text PRIMARY KEY)");
    node.flush("system_schema");

    DataDirectory before = open(node, "before");
    assertThat(before.tables("tagged")).containsExactly("t");
    assertThat(before.table("tagged", "later")).isNull();
    assertThat(TextRows.of(before.table("tagged", "t"))).containsExactly(List.of("1"));
    assertThat(TextRows.of(open(node, null).table("tagged", "t"))).isEmpty();
    assertThatThrownBy(() -> before.dropTable("tagged", "t"))
        .hasMessageContaining("only ever read");
  }

  @Test
  void aColumnThatIsDroppedAfterASnapshotKeepsItsValuesInIt() {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace("regret");
    node.execute("CREATE TABLE regret.t (k int PRIMARY KEY, v int)");
    node.execute("INSERT INTO regret.t (k, v) VALUES (1, 2)");
    node.snapshotKeyspace("regret", "before");
    node.execute("ALTER TABLE regret.t DROP v");
    node.flush("system_schema");
    assertThat(TextRows.of(open(node, "before").table("regret", "t")))
        .containsExactly(List.of("1", "2"));
    assertThat(TextRows.of(open(node, null).table("regret", "t"))).containsExactly(List.of("1"));
  }

  @Tag("slow")
  @Test
  void theMasksInSystemSchemaAreKept() {
    try (CassandraNode node =
        CassandraNode.builder().yaml("dynamic_data_masking_enabled", true).format("oa").start()) {
      node.createKeyspace("masked");
      node.execute(
          "CREATE TABLE masked.t (k int PRIMARY KEY, a text MASKED WITH mask_inner(1, null),"
              + " b text MASKED WITH mask_replace('it is hidden'), c int MASKED WITH DEFAULT, d blob MASKED WITH mask_replace(0x01))");
      node.execute("INSERT INTO masked.t (k) VALUES (1)");
      node.snapshotKeyspace("masked", "night");
      node.flush("system_schema");
      assertThat(open(node, null).table("masked", "t").schema().masks())
          .hasSize(4)
          .containsAllEntriesOf(
              Map.of(
                  "a",
                  "system.mask_inner(1, null)",
                  "b",
                  "system.mask_replace('it is hidden')",
                  "c",
                  "system.mask_default()",
                  "d",
                  "system.mask_replace(0x01)"))
          .containsOnlyKeys(open(node, "night").table("masked", "t").schema().masks().keySet());
    }
  }

  @Test
  void aTruncatedTableIsEmptyUnlessItCouldBeABackup() {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace("emptied");
    node.execute("CREATE TABLE emptied.t (k int PRIMARY KEY)");
    node.execute("INSERT INTO emptied.t (k) VALUES (1)");
    // What the server does before a TRUNCATE, unless auto_snapshot is off.
    node.snapshotKeyspace("emptied", "truncated-1700000000000-t");
    node.execute("TRUNCATE emptied.t");
    node.flush("system_schema");
    assertThat(TextRows.of(open(node, null).table("emptied", "t"))).isEmpty();

    node.execute("INSERT INTO emptied.t (k) VALUES (1)");
    node.snapshotKeyspace("emptied", "night");
    node.execute("TRUNCATE emptied.t");
    assertThatThrownBy(() -> open(node, null).table("emptied", "t"))
        .hasMessageContaining("one of [night, truncated-");
  }

  @Test
  void oneTablesFolderIsACatalogOfThatTable() {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace("lone");
    node.execute("CREATE TABLE lone.t (k int PRIMARY KEY)");
    node.execute("INSERT INTO lone.t (k) VALUES (1)");
    DataDirectory folder =
        DataDirectory.open(node.snapshot("lone", "t").toString(), HADOOP, null, null);
    assertThat(folder.keyspaces()).containsExactly("lone");
    assertThat(folder.tables("lone")).containsExactly("t");
    assertThat(folder.table("other", "t")).isNull();
    assertThat(TextRows.of(folder.table("lone", "t"))).containsExactly(List.of("1"));
  }

  private static void assertTablesEqualTheServers(CassandraNode node) {
    node.createKeyspace("listed");
    run(
        node,
        """
        CREATE TYPE listed.place (city text)
        CREATE TYPE listed.stay (at frozen<place>)
        CREATE TABLE listed."Drifted" (a int, "B" text, c int, s int static, gone int, back text, p frozen<stay>, m place, \
        PRIMARY KEY (("B", a), c)) WITH CLUSTERING ORDER BY (c DESC) AND default_time_to_live = 9999
        INSERT INTO listed."Drifted" (a, "B", c, s, gone, back, p, m) VALUES (1, 'b', 2, 3, 4, 'old', {at: {city: 'x'}}, {city: 'y'})
        UPDATE listed."Drifted" SET gone = 1 WHERE a = 1 AND "B" = 'b' AND c = 9
        CREATE TABLE listed.sparse (k int PRIMARY KEY, a int, b text) WITH COMPACT STORAGE
        INSERT INTO listed.sparse (k, a, b) VALUES (1, 2, 'b')
        CREATE TABLE listed.dense (k int, c int, d int, v text, PRIMARY KEY (k, c, d)) WITH COMPACT STORAGE
        INSERT INTO listed.dense (k, c, d, v) VALUES (1, 2, 3, 'v')
        CREATE TABLE listed.key_only (k int, c int, PRIMARY KEY (k, c)) WITH COMPACT STORAGE
        INSERT INTO listed.key_only (k, c) VALUES (1, 2)
        CREATE TABLE listed.never_written (k int PRIMARY KEY)
        CREATE TABLE listed.reborn (k int PRIMARY KEY)
        INSERT INTO listed.reborn (k) VALUES (1)
        CREATE TABLE listed.dropped (k int PRIMARY KEY)""");
    node.flush("listed");
    run(
        node,
        """
        ALTER TABLE listed."Drifted" DROP gone
        ALTER TABLE listed."Drifted" DROP back
        ALTER TABLE listed."Drifted" ADD back text
        ALTER TYPE listed.place ADD zip int
        DROP TABLE listed.dropped
        DROP TABLE listed.reborn
        CREATE TABLE listed.reborn (k text PRIMARY KEY)
        INSERT INTO listed.reborn (k) VALUES ('new')
        INSERT INTO listed."Drifted" (a, "B", c, back, m) VALUES (1, 'b', 5, 'new', {city: 'z', zip: 7})""");
    node.snapshotKeyspace("listed", "night");
    node.flush("system_schema");

    DataDirectory live = open(node, null);
    assertThat(live.keyspaces()).contains("listed", "system_schema");
    assertThat(live.keyspace("listed")).containsEntry("replication_factor", "1");
    assertThat(live.keyspace("..")).isNull();
    assertThat(live.table("listed", "dropped")).isNull();
    for (DataDirectory directory : List.of(live, open(node, "night"))) {
      assertThat(directory.tables("listed")).isEqualTo(TABLES);
      assertThat(directory.table("listed", "Drifted").schema().defaultTtl()).isEqualTo(9999);
      for (String name : TABLES) {
        Table table = directory.table("listed", name);
        String from = " FROM listed." + CqlNames.quote(name);
        String columns =
            table.schema().columns().stream()
                .map(Column::name)
                .map(CqlNames::quote)
                .collect(Collectors.joining(", "));
        assertThat(table.schema().columns())
            .hasSize(node.execute("SELECT *" + from).getColumnDefinitions().size());
        assertThat(TextRows.of(table))
            .as(name)
            .isEqualTo(TextRows.of(node.execute("SELECT " + columns + from)));
      }
    }
  }

  private static void run(CassandraNode node, String statements) {
    statements.lines().forEach(node::execute);
  }

  private static DataDirectory open(CassandraNode node, String tag) {
    return DataDirectory.open(node.dataDirectory().toString(), HADOOP, tag, null);
  }
}
