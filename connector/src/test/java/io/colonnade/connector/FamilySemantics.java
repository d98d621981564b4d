package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.testing.CassandraNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** What column families and {@code cells} do on every back end that can be written. */
abstract class FamilySemantics {
  /** A session whose current namespace is empty at first. */
  abstract SparkSession spark();

  @Test
  void theClientsTimestampSettlesConflictsInAnyOrder() {
    sql("CREATE TABLE people TBLPROPERTIES ('family' = 'standard')");
    sql(
        "INSERT INTO people VALUES ('p', 'Age', '31', 2000), ('p', 'Age', '29', 999),"
            + " ('p', 'Zero', 'z', 0), ('p', 'Minus', 'm', -5), ('q', '', '', 1)");
    sql("INSERT INTO people VALUES ('p', 'Age', '30', 1000), ('p', 'Zero', 'y', -1)");

    assertThat(rows("SELECT * FROM people"))
        .containsExactly("p|Age|31|2000", "p|Minus|m|-5", "p|Zero|z|0", "q|||1");

    long before = Instant.now().toEpochMilli() * 1000;
    sql("INSERT INTO people VALUES ('p', 'Age', '32', NULL), ('p', 'Zero', 'x', 1)");
    sql("INSERT INTO people (name, key, value) VALUES ('Name', 'p', 'Ada')");

    assertThat(rows("SELECT name, value FROM people WHERE timestamp >= " + before))
        .containsExactly("Age|32", "Name|Ada");
    assertThat(rows("SELECT value, timestamp FROM people WHERE name = 'Zero'"))
        .containsExactly("x|1");
  }

  @Test
  void aNullValueDeletesTheColumnForEveryKindOfQuery() {
    sql("CREATE TABLE gaps TBLPROPERTIES ('family' = 'standard', 'name_type' = 'int')");
    sql("INSERT INTO gaps SELECT concat('k', id % 2), int(id), 'v', 5 FROM range(10)");
    sql(
        "INSERT INTO gaps SELECT concat('k', id % 2), int(id), NULL, 5 FROM range(10) WHERE id NOT IN (2, 6)");

    assertThat(rows("SELECT * FROM gaps")).containsExactly("k0|2|v|5", "k0|6|v|5");
    assertThat(rows("SELECT count(*) FROM gaps")).containsExactly("2");
    assertThat(rows("SELECT key, min(name), max(name) FROM gaps GROUP BY key"))
        .containsExactly("k0|2|6");
    assertThat(rows("SELECT name FROM gaps WHERE key = 'k0' ORDER BY name DESC LIMIT 1"))
        .containsExactly("6");
    assertThat(rows("SELECT name FROM gaps WHERE key = 'k0' LIMIT 2")).containsExactly("2", "6");
    assertThat(rows("SELECT key FROM gaps.nested")).containsExactly("k0");
  }

  @Test
  void namesSortByTheirTypeAndSlicesArePushedDown() {
    sql(
        "CREATE TABLE typed TBLPROPERTIES ('family' = 'super', 'key_type' = 'uuid',"
            + " 'super_name_type' = 'blob', 'name_type' = 'bigint', 'value_type' = 'list<int>')");
    String key = "'123e4567-e89b-12d3-a456-426655440b23'";
    sql(
        ("INSERT INTO typed SELECT %s, s, n, array(1, n), 7"
                + " FROM VALUES (X'80'), (X'7f') a(s), VALUES (10), (-3), (9) b(n)")
            .formatted(key));
    String slice =
        "SELECT name, value FROM typed WHERE key = " + key + " AND super_name = X'80' AND name > 0";

    assertThat(Rows.inOrder(spark().sql(slice))).containsExactly("9|[1, 9]", "10|[1, 10]");
    assertThat(spark().sql(slice).queryExecution().executedPlan().toString())
        .contains("access: slice")
        .doesNotContain("Filter ", "filter:", "left to Spark");
    assertThat(
            rows(
                "SELECT transform(map_keys(columns), s -> hex(s)), map_keys(columns[X'7f']),"
                    + " columns[X'80'][9].value FROM typed.nested"))
        .containsExactly("[7F, 80]|[-3, 9, 10]|[1, 9]");
  }

  @Test
  void nestedWritesLeaveOtherColumnsAlone() {
    sql("CREATE TABLE places TBLPROPERTIES ('family' = 'super')");
    sql(
        "INSERT INTO places VALUES ('k', 'home', 'city', 'Oslo', 1), ('k', 'home', 'zip', '01', 1),"
            + " ('k', 'home', 'door', 'red', 9)");
    sql(
        "INSERT INTO places.nested VALUES ('k', map("
            + "'work', map('city', struct('Bern', 2L)),"
            + "'home', map('zip', struct(NULL, 2L), 'door', struct('blue', 8L))))");
    sql("INSERT INTO places.nested VALUES ('k', NULL), ('empty', map())");

    assertThat(rows("SELECT * FROM places.nested"))
        .containsExactly(
            "k|{home -> {city -> {Oslo, 1}, door -> {red, 9}}, work -> {city -> {Bern, 2}}}");

    sql("CREATE TABLE twin TBLPROPERTIES ('family' = 'super')");
    sql("INSERT INTO twin.nested SELECT * FROM places.nested");

    assertThat(rows("SELECT * FROM twin")).hasSize(3).isEqualTo(rows("SELECT * FROM places"));

    sql("DELETE FROM twin.nested WHERE key = 'k'");

    assertThat(rows("SELECT * FROM twin")).isEmpty();
  }

  @Test
  void aNestedRowIsWholeAcrossBatchesAndSplits() {
    sql("CREATE TABLE long TBLPROPERTIES ('family' = 'standard', 'name_type' = 'bigint')");
    sql("INSERT INTO long SELECT if(id < 9000, 'wide', 'thin'), id, 'v', id FROM range(9001)");

    assertThat(
            Rows.of(
                spark()
                    .read()
                    .option("splitCount", "8")
                    .table("long.nested")
                    .selectExpr("key", "size(columns)", "columns[8999].timestamp")))
        .containsExactly("thin|1|null", "wide|9000|8999");
    assertThat(rows("SELECT key, _token FROM long.nested"))
        .isEqualTo(rows("SELECT DISTINCT key, _token FROM long"));
  }

  /** The same writes go through Colonnade and, as CQL, to a table on a real node. */
  @Test
  void writesAndDeletesAtTiedTimestampsEndAsOnARealNode() {
    CassandraNode node = CassandraNode.shared();
    String oracle = "family_oracle." + getClass().getSimpleName();
    node.execute(
        "CREATE KEYSPACE IF NOT EXISTS family_oracle"
            + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    node.execute(
        "CREATE TABLE "
            + oracle
            + " (key text, super_name text, name text, value text,"
            + " PRIMARY KEY (key, super_name, name))");
    sql("CREATE TABLE history TBLPROPERTIES ('family' = 'super')");
    Random random = new Random(15);
    for (int round = 0; round < 3; round++) {
      StringJoiner values = new StringJoiner(", ");
      for (int i = 0; i < 30; i++) {
        String column =
            "'k%d', 's%d', 'n%d', 'v%d'"
                .formatted(
                    random.nextInt(3), random.nextInt(3), random.nextInt(3), random.nextInt(9));
        int timestamp = random.nextInt(5) - 1;
        values.add("(%s, %d)".formatted(column, timestamp));
        node.execute(
            "INSERT INTO %s (key, super_name, name, value) VALUES (%s) USING TIMESTAMP %d"
                .formatted(oracle, column, timestamp));
      }
      sql("INSERT INTO history VALUES " + values);
      for (String scope :
          List.of(
              "",
              " AND super_name = 's1'",
              " AND super_name = 's2' AND name = 'n0'",
              " AND super_name = 's0' AND name > 'n0'")) {
        String where = "key = 'k" + random.nextInt(3) + "'" + scope;
        int timestamp = random.nextInt(4) - 1;
        sql("DELETE FROM history WHERE %s AND timestamp <= %d".formatted(where, timestamp));
        node.execute(
            "DELETE FROM %s USING TIMESTAMP %d WHERE %s".formatted(oracle, timestamp, where));
      }
      List<String> expected = new ArrayList<>();
      node.execute("SELECT key, super_name, name, value, writetime(value) FROM " + oracle)
          .forEach(
              row ->
                  expected.add(
                      "%s|%s|%s|%s|%d"
                          .formatted(
                              row.getString(0),
                              row.getString(1),
                              row.getString(2),
                              row.getString(3),
                              row.getLong(4))));

      assertThat(rows("SELECT * FROM history"))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(
              rows(
                  "SELECT key, s, n, c.value, c.timestamp FROM history.nested"
                      + " LATERAL VIEW explode(columns) AS s, m LATERAL VIEW explode(m) AS n, c"))
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void keysAndNamesThatHavePartsCanBeDeleted() {
    sql(
        "CREATE TABLE parts TBLPROPERTIES ('family' = 'super', 'key_type' = 'tuple<int, text>',"
            + " 'super_name_type' = 'list<int>', 'name_type' = 'int')");
    sql(
        "INSERT INTO parts SELECT struct(k, 'a'), array(s), n, 'v', 5"
            + " FROM VALUES 1, 2 a(k), VALUES -1, 1 b(s), VALUES 1, 2 c(n)");
    String key = "DELETE FROM parts WHERE key = named_struct('0', %d, '1', %s)";
    sql(key.formatted(2, "'a'") + " AND timestamp <= 5");
    sql(key.formatted(1, "'a'") + " AND super_name = array(-1)");
    sql(key.formatted(1, "'a'") + " AND super_name = array(1) AND name > 1");
    refused(key.formatted(1, "string(NULL)"), "no tombstone expresses");
    refused(key.formatted(1, "'a'") + " AND super_name > array(0)", "no tombstone expresses");

    assertThat(rows("SELECT * FROM parts")).containsExactly("{1, a}|[1]|1|v|5");
  }

  /** Sums pass 2^31, one key has only deleted columns, and most splits are empty. */
  @Test
  void aggregatesEqualPlainSparks() {
    sql("CREATE TABLE sums TBLPROPERTIES ('family' = 'super', 'value_type' = 'int')");
    String written =
        "SELECT 'k' || id % 3 key, 's' || id % 4 super_name, 'n' || id name,"
            + " if(id % 3 = 0 OR id < 9, NULL, int(2147483647 - id)) value, id timestamp"
            + " FROM range(60)";
    sql("INSERT INTO sums " + written);
    spark().sql(written).where("value IS NOT NULL").createOrReplaceTempView("plain");
    spark().read().option("splitCount", 12).table("sums").createOrReplaceTempView("pushed");

    for (String query :
        List.of(
            "SELECT count(*), sum(value), avg(value), min(name), max(timestamp) FROM $",
            "SELECT key, count(value), sum(value), min(super_name) FROM $ GROUP BY key",
            "SELECT key, super_name, sum(value), sum(timestamp) FROM $ GROUP BY key, super_name",
            "SELECT super_name, count(*), sum(value) FROM $ GROUP BY super_name",
            "SELECT count(*), sum(value), max(name) FROM $ WHERE key = 'k0'",
            "SELECT DISTINCT key FROM $")) {
      assertThat(rows(query.replace("$", "pushed")))
          .as(query)
          .isEqualTo(rows(query.replace("$", "plain")));
    }
  }

  @Test
  void anExistingTableIsAFamilyOnlyWhenAskedToBe() {
    sql(
        "CREATE TABLE pairs TBLPROPERTIES ('cql' ="
            + " 'v text, b int, a text, x int, y int, z int, PRIMARY KEY ((a, b), x, y, z)')");
    sql("INSERT INTO pairs.flat VALUES ('a', 1, struct(2, 3, 4), 'v', 5)");

    assertThat(spark().table("pairs").columns()).contains("x", "v").doesNotContain("timestamp");
    assertThat(rows("SELECT a, b, x, y, z, v, _writetime_v FROM pairs"))
        .containsExactly("a|1|2|3|4|v|5");
    assertThat(
            rows(
                "SELECT key1, key2, name, value, timestamp FROM pairs.flat WHERE key1 = 'a' AND key2 = 1"))
        .containsExactly("a|1|{2, 3, 4}|v|5");

    sql("INSERT INTO pairs.flat VALUES ('a', 1, struct(2, 3, 5), 'w', 5)");
    String delete =
        "DELETE FROM pairs.flat WHERE key1 = 'a' AND key2 = 1"
            + " AND name = named_struct('0', 2, '1', 3, '2', %s)";
    sql(delete.formatted("4"));
    refused(delete.formatted("int(NULL)"), "Cannot delete");
    assertThat(rows("SELECT z, v FROM pairs")).containsExactly("5|w");
  }

  @Test
  void whatAFamilyCannotDoIsRefusedAndChangesNothing() {
    sql("CREATE TABLE strict TBLPROPERTIES ('family' = 'super', 'comment' = 'Ada\\'s')");
    sql("INSERT INTO strict VALUES ('k', 's', 'n', 'v', 1)");

    refused("INSERT INTO strict VALUES ('k', 's', NULL, NULL, 2)", "key column name is null");
    refused("INSERT INTO strict (key, super_name, name) VALUES ('k', 's', 'n')", "value");
    refused(
        "INSERT INTO strict VALUES ('k', 's', 'n', 'w', -9223372036854775808)", "does not accept");
    refused("DELETE FROM strict WHERE key = 'k' AND name = 'n'", "no tombstone expresses");
    refused("DELETE FROM strict WHERE key = 'k' AND timestamp = 1", "no tombstone expresses");
    refused("DELETE FROM strict.cells WHERE key = 'k'", "can only be read");
    refused("INSERT INTO strict VALUES ('k', 's', 'n', 'v', now())", "unix_micros");
    refused("INSERT INTO strict.nested VALUES ('k', map('s', map('n', 'v')))", "struct<value");
    refused("ALTER TABLE strict ADD COLUMN more int", "it is a column family");
    refused("SELECT _writetime_columns FROM strict.nested", "flat form");
    refused("CREATE TABLE bad TBLPROPERTIES ('family' = 'giant')", "standard or super");
    refused(
        "CREATE TABLE bad TBLPROPERTIES ('family' = 'super', 'name_type' = 'txt')", "name_type");
    refused(
        "CREATE TABLE bad TBLPROPERTIES ('family' = 'super', 'key_type' = 'duration')", "duration");
    refused(
        "CREATE TABLE bad TBLPROPERTIES ('family' = 'super', 'cql' = 'k int PRIMARY KEY, v int')",
        "is not a super column family");
    sql("DELETE FROM strict WHERE key = 'k' AND super_name = 's' AND name = NULL");

    assertThat(rows("SELECT * FROM strict")).containsExactly("k|s|n|v|1");
    assertThat(rows("SHOW TBLPROPERTIES strict")).contains("family|super");
    assertThat(rows("DESCRIBE EXTENDED strict")).anyMatch(row -> row.contains("family: Ada's"));
  }

  @Test
  void cellsShowsEachLiveCellOfAnyTable() {
    sql(
        "CREATE TABLE owners TBLPROPERTIES ('cql' = 'CREATE TYPE place (city text, zip int);"
            + " CREATE TABLE owners (id int, name text, since date STATIC, age int, tags set<text>,"
            + " pets map<text, int>, walks list<double>, home place, PRIMARY KEY (id, name))')");
    spark()
        .sql(
            "SELECT 1 id, 'Ada' name, DATE'2019-03-04' since, CAST(NULL AS int) age,"
                + " array('b', 'a') tags, map('Rex', 3) pets, array(2.5D, 1D) walks,"
                + " named_struct('city', NULL, 'zip', 7) home")
        .write()
        .option("writetime", "10")
        .mode("append")
        .insertInto("owners");
    spark()
        .sql(
            "SELECT 2 id, 'Bo' name, DATE'2020-01-01' since, 40 age, NULL t, NULL p, NULL w, NULL h")
        .write()
        .option("writetime", "20")
        .option("ttl", "5000")
        .insertInto("owners");

    assertThat(spark().table("owners.cells").columns())
        .containsExactly("id", "name", "cell_name", "value", "timestamp", "ttl");
    assertThat(
            rows(
                "SELECT id, name, cell_name, value, timestamp, ttl BETWEEN 4000 AND 5000 FROM owners.cells"))
        .containsExactlyInAnyOrder(
            "1|null|since|2019-03-04|10|null",
            "1|Ada|home.zip|7|10|null",
            "1|Ada|pets['Rex']|3|10|null",
            "1|Ada|tags['a']|a|10|null",
            "1|Ada|tags['b']|b|10|null",
            "1|Ada|walks[0]|2.5|10|null",
            "1|Ada|walks[1]|1.0|10|null",
            "2|null|since|2020-01-01|20|true",
            "2|Bo|age|40|20|true");
    assertThat(rows("SELECT id, count(*) FROM owners.cells WHERE name < 'B' GROUP BY id"))
        .containsExactly("1|6");
    assertThat(rows("SELECT cell_name FROM owners.cells WHERE id = 2 AND name IS NULL"))
        .containsExactly("since");
  }

  final void sql(String statement) {
    spark().sql(statement).collectAsList();
  }

  final List<String> rows(String query) {
    return Rows.of(spark().sql(query));
  }

  final void refused(String statement, String reason) {
    assertThatThrownBy(() -> sql(statement)).as(statement).hasMessageContaining(reason);
  }
}
