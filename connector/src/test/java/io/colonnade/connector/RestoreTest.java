package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.TableCopy.Result;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Copies of some keys, at the present time or under another key, judged by a node's SELECTs. */
class RestoreTest {
  private static final String ORDERS =
      "k text, c int, s int static, a int, b text, l list<int>, m map<int, int>, PRIMARY KEY (k, c)";
  private static final String VALUES = "k, c, s, a, b, l, m";

  private static CassandraNode node;

  @TempDir Path folder;
  private SparkSession spark;

  @BeforeAll
  static void fillSource() {
    node = CassandraNode.shared();
    node.createKeyspace("restore");
    node.execute("CREATE TABLE restore.orders (" + ORDERS + ")");
    for (int i = 0; i < 60; i++) {
      node.execute(
          "INSERT INTO restore.orders (k, c, s, a, l, m) VALUES (?, ?, 1, ?, [3, 1], {1: 1}) USING TIMESTAMP 100",
          "k" + i / 3,
          i % 3,
          i);
    }
    node.execute(
        "UPDATE restore.orders USING TIMESTAMP 200 AND TTL 500000 SET b = 'b' WHERE k = 'k1' AND c = 1");
  }

  @BeforeEach
  void openCatalogs() {
    spark = Sparks.newSession(Sparks.catalog("wc", folder.resolve("store")));
    spark.conf().set("spark.sql.catalog.live", Sparks.CATALOG);
    node.settings().forEach(spark.conf()::set);
    Sparks.catalog("backup", node.snapshot("restore", "orders")).forEach(spark.conf()::set);
  }

  @Test
  void aRestoreSaysWhatStaysHiddenAndAsNewBringsItBack() {
    String target = "live.restore.damaged";
    assertThat(copy("backup", target).run()).isEqualTo(new Result(60, true, 0, 0));
    node.execute("DELETE FROM restore.damaged WHERE k IN ('k1', 'k2')");
    assertThat(copy("backup", target).where("K = 'k1'").run()).isEqualTo(new Result(3, true, 3, 0));

    node.execute(
        "UPDATE restore.damaged SET a = -1, b = 'x', m = m + {2: 2} WHERE k = 'k3' AND c = 0");
    node.execute("UPDATE restore.damaged SET l = l + [9] WHERE k = 'k3' AND c = 1");
    node.execute("DELETE m[1] FROM restore.damaged WHERE k = 'k3' AND c = 2");
    node.execute("INSERT INTO restore.damaged (k, c) VALUES ('k3', 7)");
    assertThatThrownBy(() -> copy("backup", target).run())
        .hasMessageContaining("allowNonIdempotent");
    spark.conf().set("spark.cassandra.output.allowNonIdempotent", "true");
    assertThat(copy("backup", target).run()).isEqualTo(new Result(60, true, 6, 2));

    spark.conf().unset("spark.cassandra.output.allowNonIdempotent");
    long before = System.currentTimeMillis() * 1000;
    assertThat(copy("backup", target).where("k IN ('k1', 'k3')").asNew().run())
        .isEqualTo(new Result(6, true, 0, 0));
    String restored = "SELECT " + VALUES + " FROM restore.%s WHERE k IN ('k1', 'k3') AND c < 7";
    assertThat(select(restored, "damaged")).hasSize(6).isEqualTo(select(restored, "orders"));
    assertThat(select("SELECT c FROM restore.%s WHERE k IN ('k2', 'k3')", "damaged")).hasSize(4);
    var times =
        node.execute(
                "SELECT writetime(b), ttl(b), ttl(a) FROM restore.damaged WHERE k = 'k1' AND c = 1")
            .one();
    assertThat(times.getLong(0)).isGreaterThanOrEqualTo(before);
    assertThat(times.getInt(1)).isBetween(490_000, 500_000);
    assertThat(times.isNull(2)).isTrue();
  }

  @Tag("gate")
  @Test
  void everySourceCopiesExactlyTheRowsOfACondition() {
    Maintenance.copy(spark, "backup.restore.orders", "wc.restore.orders");
    String some = "k IN ('k1', 'k4', 'k5', 'k9', 'k12', 'k17', 'none')";
    int tables = 0;
    for (String source : List.of("backup", "live", "wc")) {
      for (String where : List.of(some, some + " AND c IN (0, 2)", "c > 1", "c > 5", "1 = 0")) {
        String target = "wc.restore.t" + tables++;
        List<String> expected = Rows.of(spark.table("live.restore.orders").where(where));
        Result whole = new Result(expected.size(), true, 0, 0);
        assertThat(copy(source, target).where(where).run()).as(where).isEqualTo(whole);
        assertThat(copy(source, target).where(where).run()).as(where).isEqualTo(whole);
        assertThat(Rows.of(spark.table(target))).as("%s: %s", source, where).isEqualTo(expected);

        spark.sql("DELETE FROM " + target + " WHERE " + some);
        long deleted = expected.size() - spark.table(target).count();
        assertThat(copy(source, target).where(where).run().hiddenByDeletions()).isEqualTo(deleted);
        assertThat(copy(source, target).where(where).asNew().run()).isEqualTo(whole);
        assertThat(Rows.of(spark.table(target))).as("%s: %s", source, where).isEqualTo(expected);
      }
    }
  }

  @Test
  void aSliceChangesNoOtherRow() {
    create("source", "k int, c int, s int static, v int, PRIMARY KEY (k, c)");
    create("target", "k int, c int, s int static, v int, PRIMARY KEY (k, c)");
    spark.sql("INSERT INTO wc.restore.target VALUES (1, 1, 0, 0), (2, 1, 0, 0), (2, 6, 0, 0)");
    spark.sql("DELETE FROM wc.restore.source WHERE k = 1");
    spark.sql("DELETE FROM wc.restore.source WHERE k = 2 AND c >= 0 AND c < 9");
    spark.sql("INSERT INTO wc.restore.source VALUES (1, 5, 1, 1), (2, 0, 1, 1), (3, 1, 1, 1)");
    Maintenance.prepareCopy(spark, "wc.restore.source", "wc.restore.target").where("c >= 5").run();
    assertThat(Rows.of(spark.table("wc.restore.target")))
        .containsExactly("1|1|1|0", "1|5|1|1", "2|1|0|0");
  }

  @Test
  void anotherPrimaryKeyKeepsEachCellsTimes() {
    node.execute(
        "CREATE TABLE restore.by_a (k text, c int, s int, a int, b text, l list<int>, m map<int, int>,"
            + " more int, PRIMARY KEY (s, a)) WITH CLUSTERING ORDER BY (a DESC)");
    String query =
        "SELECT " + VALUES + ", writetime(b), ttl(b), writetime(m), writetime(l) FROM restore.%s";
    assertThat(copy("backup", "live.restore.by_a").run()).isEqualTo(new Result(60, true, 0, 0));
    assertThat(roughly(select(query, "by_a")))
        .hasSize(60)
        .isEqualTo(roughly(select(query, "orders")));

    node.execute("DELETE FROM restore.by_a WHERE s = 1 AND a < 4");
    assertThat(copy("live", "live.restore.by_a").where("k = 'k1'").asNew().run())
        .isEqualTo(new Result(3, true, 0, 0));
    assertThat(select("SELECT a FROM restore.%s", "by_a")).hasSize(57);

    create(
        "wide",
        "k text, c int, s int static, a int, b text, l list<int>, m map<int, int>, PRIMARY KEY ((c, k), a)");
    copy("live", "wc.restore.wide").run();
    spark.sql("DELETE FROM wc.restore.wide WHERE c = 0 AND k = 'k0'");
    assertThat(copy("backup", "wc.restore.wide").run()).isEqualTo(new Result(60, true, 1, 0));
    String cells =
        "SELECT " + VALUES + ", _writetime_s, _writetime_b, _ttl_b > 0 FROM %s WHERE a > 0";
    assertThat(Rows.of(spark.sql(cells.formatted("wc.restore.wide"))))
        .hasSize(59)
        .isEqualTo(Rows.of(spark.sql(cells.formatted("live.restore.orders"))));
  }

  @Tag("gate")
  @Test
  void aRowLivesAsLongAsTheCellThatBecameItsKey() {
    node.execute("CREATE TABLE restore.latest (pet int PRIMARY KEY, time int, rate int)");
    node.execute("UPDATE restore.latest USING TTL 1000 SET time = 1 WHERE pet = 1");
    node.execute("UPDATE restore.latest SET time = 2 WHERE pet = 2");
    node.execute("UPDATE restore.latest USING TTL 1000 SET rate = 2 WHERE pet = 2");
    Sparks.catalog("old", node.snapshot("restore", "latest")).forEach(spark.conf()::set);
    create("series", "pet int, time int, rate int, PRIMARY KEY (pet, time)");
    Maintenance.copy(spark, "old.restore.latest", "wc.restore.series");
    assertThat(Rows.of(spark.table("wc.restore.series"))).containsExactly("1|1|null", "2|2|2");
    spark.conf().set("spark.colonnade.asOf", Instant.now().plusSeconds(2000).toString());
    assertThat(Rows.of(spark.table("wc.restore.series"))).containsExactly("2|2|null");
  }

  @Tag("gate")
  @Test
  void compactTablesAreCheckedAndRestored() {
    Map<String, String> layouts =
        Map.of(
            "plain", "k int PRIMARY KEY, c int, v int",
            "dense", "k int, c int, v int, PRIMARY KEY (k, c)",
            "bare", "k int, c int, v int, PRIMARY KEY (k, c, v)");
    layouts.forEach(
        (name, columns) -> {
          node.execute(
              "CREATE TABLE restore.%s (%s) WITH COMPACT STORAGE".formatted(name, columns));
          for (int k = 0; k < 3; k++) {
            node.execute("INSERT INTO restore." + name + " (k, c, v) VALUES (?, 1, 2)", k);
          }
          List<String> rows = select("SELECT * FROM restore.%s", name);
          Sparks.catalog(name, node.snapshot("restore", name)).forEach(spark.conf()::set);
          node.execute("DELETE FROM restore." + name + " WHERE k = 1");
          TableCopy copy =
              Maintenance.prepareCopy(spark, name + ".restore." + name, "live.restore." + name);
          assertThat(copy.run()).as(name).isEqualTo(new Result(3, true, 1, 0));
          assertThat(copy.asNew().run()).as(name).isEqualTo(new Result(3, true, 0, 0));
          assertThat(select("SELECT * FROM restore.%s", name)).isEqualTo(rows);

          String twin = name + "_twin";
          Maintenance.copy(spark, name + ".restore." + name, "live.restore." + twin);
          String row =
              Map.of("plain", "", "dense", " AND c = 1", "bare", " AND c = 1 AND v = 2").get(name);
          node.execute("DELETE FROM restore." + name + " WHERE k = 2" + row);
          Sparks.catalog(twin, node.snapshot("restore", name)).forEach(spark.conf()::set);
          Maintenance.copy(spark, twin + ".restore." + name, "live.restore." + twin);
          assertThat(select("SELECT * FROM restore.%s", twin))
              .hasSize(2)
              .isEqualTo(select("SELECT * FROM restore.%s", name));
        });
  }

  @Tag("slow")
  @Test
  void aTargetThatCannotBeReadIsWrittenAndSaidToBeUnchecked() {
    try (CassandraNode locked =
        CassandraNode.builder().login().yaml("authorizer", "CassandraAuthorizer").start()) {
      locked.createKeyspace("restore");
      locked.execute("CREATE TABLE restore.t (k int PRIMARY KEY)");
      locked.execute("CREATE ROLE writer WITH LOGIN = true AND PASSWORD = 'writer'");
      locked.execute("GRANT MODIFY ON restore.t TO writer");
      Map<String, String> settings = new HashMap<>(locked.settings());
      settings.put("spark.cassandra.auth.username", "writer");
      settings.put("spark.cassandra.auth.password", "writer");
      settings.forEach(spark.conf()::set);
      create("t", "k int PRIMARY KEY");
      spark.sql("INSERT INTO wc.restore.t VALUES (1)");
      List<String> notes = new ArrayList<>();
      TableCopy copy = Maintenance.prepareCopy(spark, "wc.restore.t", "live.restore.t");
      assertThat(copy.notes(notes::add).asNew().run()).isEqualTo(new Result(1, false, 0, 0));
      assertThat(notes).singleElement().asString().contains("could not be checked", "SELECT");
      assertThat(locked.execute("SELECT k FROM restore.t").all()).hasSize(1);
    }
  }

  @Test
  void whatWouldLoseRowsIsRefusedBeforeAnyIsWritten() {
    String columns = "k text, c int, s int, a int, b text, l list<int>, m map<int, int>, ";
    Map<String, String> refusals =
        Map.of(
            columns + "PRIMARY KEY (k)", "40 rows would be lost",
            columns + "PRIMARY KEY (k, c, b)", "has no value for the key column b",
            columns + "x int, PRIMARY KEY (k, c, x)", "lacks its key column x",
            columns.replace("s int", "s int static") + "PRIMARY KEY (c, k)", "column s is static",
            columns.replace("c int", "c bigint") + "PRIMARY KEY (k, c)", "no column c int");
    refusals.forEach(
        (cql, reason) -> {
          create("refusing", cql);
          assertThatThrownBy(() -> copy("backup", "wc.restore.refusing").run())
              .hasMessageContaining(reason);
          assertThat(spark.table("wc.restore.refusing").isEmpty()).isTrue();
          spark.sql("DROP TABLE wc.restore.refusing");
        });
    for (String where : List.of("a = 1", "k > 'k1'", "upper(k) = 'K1'", "k = 'k1' OR c = 1")) {
      assertThatThrownBy(() -> copy("backup", "wc.restore.new").where(where).run())
          .hasMessageEndingWith("may give k with = or IN, and restrict c in that order");
    }
    assertThat(spark.catalog().tableExists("wc.restore.new")).isFalse();
  }

  private TableCopy copy(String catalog, String target) {
    return Maintenance.prepareCopy(spark, catalog + ".restore.orders", target);
  }

  private void create(String table, String cql) {
    spark.sql("CREATE NAMESPACE IF NOT EXISTS wc.restore");
    spark.sql("CREATE TABLE wc.restore.%s TBLPROPERTIES ('cql' = '%s')".formatted(table, cql));
  }

  private static List<String> select(String query, String table) {
    return node.execute(query.formatted(table)).all().stream()
        .map(row -> row.getFormattedContents())
        .sorted()
        .toList();
  }

  /** A TTL counts down between two queries, so one near its start is left out. */
  private static List<String> roughly(List<String> rows) {
    return rows.stream()
        .map(row -> row.replaceAll("ttl\\(b\\)\"?:(49\\d{4}|500000)", "ttl"))
        .toList();
  }
}
