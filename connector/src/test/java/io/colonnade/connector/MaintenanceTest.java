package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaintenanceTest {
  private static final String COLUMNS = "k int, c int, a text, b text, PRIMARY KEY (k, c)";

  @TempDir Path folder;
  private SparkSession spark;

  @BeforeEach
  void openStore() {
    spark = Sparks.newSession(Sparks.catalog("wc", folder.resolve("store")));
  }

  @Test
  void cellsKeepTheirTimesThroughEveryBackEnd() {
    CassandraNode node = cluster("moved");
    node.execute("CREATE TABLE moved.origin (" + COLUMNS + ")");
    node.execute("CREATE TABLE moved.imported (" + COLUMNS + ")");
    node.execute("UPDATE moved.origin USING TIMESTAMP 10 SET a = 'a' WHERE k = 1 AND c = 1");
    node.execute(
        "UPDATE moved.origin USING TIMESTAMP 20 AND TTL 500000 SET b = 'b' WHERE k = 1 AND c = 1");
    node.execute("INSERT INTO moved.origin (k, c, a) VALUES (2, 1, 'x') USING TIMESTAMP 30");

    Sparks.catalog("backup", node.snapshot("moved", "origin")).forEach(spark.conf()::set);

    assertThat(Maintenance.copy(spark, "live.moved.origin", "wc.moved.first")).isEqualTo(2);
    Maintenance.copy(spark, "wc.moved.first", "live.moved.copied");
    Maintenance.copy(spark, "backup.moved.origin", "wc.moved.imported");
    Maintenance.sstables(spark, "wc.moved.imported", folder.resolve("out").toString(), "nb");
    node.importSSTables("moved", "imported", folder.resolve("out/moved/imported"), true);

    for (String table : List.of("copied", "imported")) {
      String query = "SELECT k, a, writetime(a), b, writetime(b), ttl(b) FROM moved." + table;
      assertThat(node.session().execute(query).all())
          .extracting(
              row ->
                  "%s %s@%s %s@%s for %d"
                      .formatted(
                          row.getObject(0),
                          row.getObject(1),
                          row.getObject(2),
                          row.getObject(3),
                          row.getObject(4),
                          Math.round(row.getInt(5) / 1000.0)))
          .containsExactlyInAnyOrder("1 a@10 b@20 for 500", "2 x@30 null@null for 0");
    }
  }

  /** Each target is filled by turns from the cluster and from its snapshots. */
  @Test
  void aCopiedCollectionEqualsTheSourcesWhateverTheTargetHeld() {
    CassandraNode node = cluster("again");
    node.execute("CREATE TYPE again.spot (x int, y int)");
    node.execute(
        "CREATE TABLE again.t (k int, c int, v int, z list<int> static, l list<int>, m map<int, int>, s set<int>, u spot, PRIMARY KEY (k, c))");
    for (int i = 0; i < 8; i++) {
      node.execute(
          "INSERT INTO again.t (k, c, v, z, l, m, s, u) VALUES (?, ?, 0, [7], [1, 2, 3], {1: 1, 2: 2}, {1, 2}, {x: 1, y: 2})",
          i / 2,
          i % 2);
    }
    spark.conf().set("spark.cassandra.output.allowNonIdempotent", "true");
    List<List<String>> rounds =
        List.of(
            List.of(),
            List.of(),
            List.of(
                "SET l = [9], s = s - {1}, m = m - {2}, u.y = null WHERE k = 0 AND c = 1",
                "SET l = l - [3], s = s + {3}, m[1] = 5 WHERE k = 1 AND c = 0",
                "SET l = [], s = {}, m = {}, u = null, z = [] WHERE k = 2 AND c = 0"),
            List.of(
                "SET l = [0] + l, s = s - {3}, z = [8] WHERE k = 1 AND c = 0",
                "SET l = l - [2] WHERE k = 3 AND c = 1",
                "SET l = [4], s = {4} WHERE k = 2 AND c = 0"));

    for (int round = 0; round < rounds.size(); round++) {
      rounds.get(round).forEach(change -> node.execute("UPDATE again.t " + change));
      Sparks.catalog("backup", node.snapshot("again", "t")).forEach(spark.conf()::set);
      List<String> expected = Rows.of(spark.table("live.again.t"));
      for (int turn = 0; turn < 2; turn++) {
        String source = ((round + turn) % 2 == 0 ? "backup" : "live") + ".again.t";
        for (String target : List.of("live.again.t" + turn, "wc.again.t" + turn)) {
          Maintenance.copy(spark, source, target);
          assertThat(Rows.of(spark.table(target).select("k", "c", "z", "l", "m", "s", "u", "v")))
              .as("round %d, %s into %s", round, source, target)
              .isEqualTo(expected);
        }
      }
    }

    String times =
        "SELECT writetime(l), writetime(m), writetime(s) FROM again.%s WHERE k = 0 AND c = 0";
    assertThat(node.execute(times.formatted("t0")).one().getFormattedContents())
        .isEqualTo(node.execute(times.formatted("t")).one().getFormattedContents());
  }

  @Test
  void anOldCopyLeavesTheTargetsNewerCollections() {
    create("old", "k int PRIMARY KEY, l list<int>, s set<int>");
    create("new", "k int PRIMARY KEY, l list<int>, s set<int>");
    spark.sql("INSERT INTO wc.pets.old VALUES (1, array(1), array(1))");
    spark.sql("INSERT INTO wc.pets.new VALUES (1, array(2), array(2))");

    Maintenance.copy(spark, "wc.pets.old", "wc.pets.new");

    assertThat(Rows.of(spark.table("wc.pets.new"))).containsExactly("1|[2]|[2]");
  }

  @Test
  void aCopyCountsStaticOnlyPartitionsAndLeavesOutOptionsThatTheTargetRejects() {
    CassandraNode node = cluster("foreign");
    create(
        "t",
        "k int, c int, s int static, PRIMARY KEY (k, c) WITH default_time_to_live = 9000"
            + " AND tombstone_gc = {\\'mode\\': \\'repair\\'} AND min_index_interval = 64"
            + " AND compaction = {\\'class\\': \\'IncrementalCompactionStrategy\\'}");
    spark.sql("INSERT INTO wc.pets.t VALUES (1, 1, 1), (2, null, 2)");
    List<String> notes = new ArrayList<>();

    assertThat(Maintenance.copy(spark, "wc.pets.t", "live.foreign.t", notes::add)).isEqualTo(2);

    assertThat(notes)
        .satisfiesExactly(
            note -> assertThat(note).contains("without compaction"),
            note -> assertThat(note).contains("without tombstone_gc"));
    assertThat(
            node.execute(
                    "SELECT default_time_to_live, min_index_interval FROM system_schema.tables WHERE keyspace_name = 'foreign'")
                .all())
        .extracting(row -> row.getInt(0) + " " + row.getInt(1))
        .containsExactly("9000 64");
  }

  @Test
  void compactionChangesNoAnswerAndKeepsDeletions() {
    create("t", COLUMNS);
    spark.sql("INSERT INTO wc.pets.t SELECT id % 5, id, 'a', 'b' FROM range(0, 20, 1, 2)");
    spark.sql("INSERT INTO wc.pets.t (k, c, a) VALUES (1, 1, 'new')");
    spark.sql("DELETE FROM wc.pets.t WHERE k = 2");
    String query = "SELECT *, _writetime_a, _writetime_b FROM wc.pets.t";
    List<String> before = Rows.of(spark.sql(query));

    assertThat(Maintenance.compact(spark, "wc.pets.t")).isEqualTo(16);
    spark.conf().set("spark.colonnade.writetime", "1");
    spark.sql("INSERT INTO wc.pets.t VALUES (2, 2, 'late', 'late')");

    assertThat(Rows.of(spark.sql(query))).hasSize(16).isEqualTo(before);
  }

  @Test
  void cleanUpFreesWhatCompactionReplaced() throws IOException {
    create("t", COLUMNS);
    spark.sql("INSERT INTO wc.pets.t SELECT id % 5, id, 'a', 'b' FROM range(0, 20, 1, 2)");
    Maintenance.compact(spark, "wc.pets.t");

    Maintenance.cleanUp(spark, "wc.pets.t", Duration.ofHours(1));
    assertThat(spark.sql("SELECT * FROM wc.pets.t VERSION AS OF 2").count()).isEqualTo(20);
    Maintenance.cleanUp(spark, "wc.pets.t", Duration.ZERO);

    try (var files = Files.walk(folder.resolve("store/pets/t/_data"))) {
      assertThat(files.filter(Files::isRegularFile)).hasSize(1);
    }
    assertThat(spark.table("wc.pets.t").count()).isEqualTo(20);
  }

  @Test
  void anEmptyTableCanBeCopiedAndCompacted() {
    create("t", COLUMNS);

    assertThat(Maintenance.compact(spark, "wc.pets.t")).isZero();
    assertThat(Maintenance.copy(spark, "wc.pets.t", "wc.pets.`t 2`")).isZero();
    assertThat(spark.table("wc.pets.`t 2`").columns()).containsExactly("k", "c", "a", "b");
  }

  @Test
  void refusesWhatItCannotDoByName() {
    create("t", COLUMNS);
    create("narrow", "k int, c int, a text, PRIMARY KEY (k, c)");

    assertThatThrownBy(() -> Maintenance.copy(spark, "wc.pets.t", "wc.pets.narrow"))
        .hasMessageContaining("no column b text");
    assertThatThrownBy(() -> Maintenance.compact(spark, "wc.pets.narow"))
        .hasMessageContaining("Did you mean narrow?");
    assertThatThrownBy(() -> Maintenance.compact(spark, "pets.t"))
        .hasMessageContaining("catalog.keyspace.table");
  }

  private CassandraNode cluster(String keyspace) {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace(keyspace);
    spark.conf().set("spark.sql.catalog.live", Sparks.CATALOG);
    node.settings().forEach(spark.conf()::set);
    return node;
  }

  private void create(String table, String cql) {
    spark.sql("CREATE NAMESPACE IF NOT EXISTS wc.pets");
    spark.sql("CREATE TABLE wc.pets.%s TBLPROPERTIES ('cql' = '%s')".formatted(table, cql));
  }
}
