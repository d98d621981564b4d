package io.colonnade.connector;

import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a write means, on every back end that can be written and on every Spark version. */
abstract class WriteSemantics {
  static final String CQL = "k text, c int, a text, b text, PRIMARY KEY (k, c)";
  private static final AtomicInteger TABLES = new AtomicInteger();

  SparkSession spark;
  String name;
  String table;

  /** The options that name the back end, which has a keyspace {@code writes}. */
  abstract Map<String, String> backend();

  @BeforeEach
  void openCatalog() {
    Map<String, String> settings = new HashMap<>(Map.of("spark.sql.catalog.wc", Sparks.CATALOG));
    backend().forEach((key, value) -> settings.put("spark.sql.catalog.wc." + key, value));
    spark = Sparks.newSession(settings);
    spark.sql("CREATE NAMESPACE IF NOT EXISTS wc.writes");
    name = "t" + TABLES.incrementAndGet();
    table = "wc.writes." + name;
  }

  @Test
  void insertMatchesByPositionWhateverTheNames() throws Exception {
    create(CQL);
    sql("INSERT INTO %s SELECT 'sql' AS k, 1L AS c, 'first' AS b, 'second' AS a");
    sql("SELECT 'api' AS a, '2' AS b, 'first' AS c, 2 AS k").write().insertInto(table);
    sql("INSERT INTO %s (b, a, c, k) VALUES ('second', 'first', 3, 'list')");
    sql("INSERT INTO %s BY NAME SELECT 'second' AS b, 4 AS c, 'named' AS k");
    sql(
        "FROM (SELECT 5 AS n) INSERT INTO %1$s SELECT 'multi' k, n c, 'first' b, 'second' a"
            + " INSERT INTO %1$s (k, c, b) SELECT 'multi', n + 1, 'second'");

    assertThat(rows())
        .containsExactly(
            "api|2|first|2",
            "list|3|first|second",
            "multi|5|first|second",
            "multi|6|null|second",
            "named|4|null|second",
            "sql|1|first|second");
    assertThatThrownBy(() -> sql("INSERT INTO %s SELECT 'x' AS k, 1 AS c, 'a' AS a"))
        .hasMessageContaining("it has 4 columns (k, c, a, b) and the data has 3");
  }

  /** A server lists columns by name, and the key's in the key's order. */
  @Test
  void positionsAreThoseThatWereDeclared() {
    sql(
        "CREATE TABLE %s (last string, k2 string, k1 string, `it's` string, first string)"
            + " PARTITIONED BY (k1, k2) COMMENT 'people'");
    sql("INSERT INTO %s VALUES ('L', '2', '1', 'I', 'F')");
    sql("ALTER TABLE %s DROP COLUMN last");
    sql("ALTER TABLE %s ADD COLUMNS (last string, age string)");
    sql("INSERT INTO %s VALUES ('4', '3', 'I', 'F', 'L', 'A')");
    Maintenance.copy(spark, table, table + "_copy");
    sql("INSERT INTO %s_copy VALUES ('6', '5', 'I', 'F', 'L', 'A')");

    assertThat(Rows.of(sql("SELECT k1, k2, first, last, age FROM %s_copy")))
        .containsExactly("1|2|F|null|null", "3|4|F|L|A", "5|6|F|L|A");
    assertThat(rows())
        .containsExactly("2|1|I|F|null|null", "4|3|I|F|L|A")
        .isEqualTo(Rows.of(spark.read().option("pushdown", false).table(table)));
    assertThat(Rows.of(sql("DESCRIBE EXTENDED %s"))).contains("Comment|people|");
  }

  @Test
  void positionsAreThoseOfPastedCql() {
    create("c2 int, c1 int, k int, z int, a int, PRIMARY KEY (k, c1, c2)");
    sql("INSERT INTO %s VALUES (2, 1, 0, 26, 10)");

    assertThat(Rows.of(sql("SELECT k, c1, c2, a, z FROM %s"))).containsExactly("0|1|2|10|26");
  }

  @Test
  void aWriteThatNamesAnotherKeyIsRefused() {
    sql("CREATE TABLE %s (k string, c int, a string, b string) PARTITIONED BY (k)");

    assertThatThrownBy(
            () ->
                writer(reversed(1))
                    .partitionBy("k")
                    .option("clustering_key", "c")
                    .mode("append")
                    .save())
        .hasMessageContaining("another key");
    assertThatThrownBy(() -> reversed(1).writeTo(table).option("family", "super").append())
        .hasMessageContaining("not a super column family");
    assertThat(rows()).isEmpty();
  }

  @Test
  void ofTheRowsOfOneJobWithOneKeyOneWinsWhole() {
    create("k int PRIMARY KEY, up int, down int, gap int, tags set<int>");
    sql(
        "INSERT INTO %s SELECT id % 50, id, -id, if(id % 3 = 0, NULL, id), array(id)"
            + " FROM range(0, 3000, 1, 6)");

    assertThat(
            Rows.of(
                sql(
                    "SELECT count(*) FROM %s WHERE down = -up AND tags = array(up)"
                        + " AND gap <=> if(up % 3 = 0, NULL, up)")))
        .containsExactly("50");
  }

  @Test
  void columnNamesStayNames() {
    sql(
        "CREATE TABLE %s (`a.b` int, `'; --` string, `\"/..``` struct<`x.y`: int>)"
            + " PARTITIONED BY (`a.b`) TBLPROPERTIES ('clustering_key' = \"'; --\")");
    sql("INSERT INTO %s VALUES (1, 'x', struct(2)), (1, 'y', struct(3))");
    sql("DELETE FROM %s WHERE `a.b` = 1 AND `'; --` > 'x'");

    assertThat(Rows.of(sql("SELECT `'; --`, `\"/..```.`x.y` FROM %s WHERE `a.b` = 1")))
        .containsExactly("x|2");
  }

  @Test
  void aDataFrameMatchesByNameInEverySaveMode() throws Exception {
    writer(reversed(1)).option("cql", CQL).save();
    writer(reversed(2)).option("cql", CQL).mode("ignore").save();
    writer(reversed(3)).mode("append").save();
    reversed(4).writeTo(table).append();
    reversed(5).write().mode("append").saveAsTable(table);
    assertThat(rows()).containsExactly("k|1|a|b", "k|3|a|b", "k|4|a|b", "k|5|a|b");
    assertThatThrownBy(() -> writer(reversed(6)).save()).hasMessageContaining("already exists");

    writer(reversed(7)).option("confirm.truncate", true).mode("overwrite").save();
    assertThat(rows()).containsExactly("k|7|a|b");

    reversed(8).write().option("confirm.truncate", true).mode("overwrite").saveAsTable(table);
    assertThat(rows()).containsExactly("k|8|a|b");
  }

  @Test
  void saveAsTableCreatesFromTheWritesOptions() {
    reversed(1).write().format("colonnade").option("cql", CQL).saveAsTable(table);

    assertThat(rows()).containsExactly("k|1|a|b");
  }

  @Test
  void omittedColumnsStayAndNullsDelete() throws Exception {
    create(CQL);
    sql("INSERT INTO %s SELECT 'k', id, 'a', 'b' FROM range(1, 6, 1, 1)");
    writer(sql("SELECT 'k' k, 1 c, 'new' a")).mode("append").save();
    sql("SELECT 'k' k, 2 c, 'new' a").writeTo(table).append();
    sql("INSERT INTO %s (k, c, a) VALUES ('k', 3, 'new')");
    sql("INSERT INTO %s VALUES ('k', 4, 'new', NULL)");
    writer(sql("SELECT 'k' k, 5 c, 'new' a, NULL b"))
        .option("spark.cassandra.output.ignoreNulls", true)
        .mode("append")
        .save();

    assertThat(rows())
        .containsExactly("k|1|new|b", "k|2|new|b", "k|3|new|b", "k|4|new|null", "k|5|new|b");
  }

  @Test
  void writeTimesAndTtlsComeFromANumberOrAColumn() throws Exception {
    create(CQL);
    writer(sql("SELECT 'k' k, 1 c, 'later' a"))
        .option("writetime", 2000)
        .option("ttl", 100_000)
        .mode("append")
        .save();
    sql("SELECT * FROM VALUES ('k', 1, 'earlier', 1999, 0), ('k', 2, 'x', -5, NULL),"
            + " ('k', 3, 'x', 0, 500000) AS t(k, c, a, at, life)")
        .writeTo(table)
        .option("writetime", "at")
        .option("ttl", "life")
        .append();
    spark.conf().set("spark.colonnade.writetime", "77");
    sql("INSERT INTO %s VALUES ('k', 4, 'x', 'y')");

    assertThat(Rows.of(sql("SELECT c, a, _writetime_a, round(_ttl_a, -3) FROM %s")))
        .containsExactly("1|later|2000|100000", "2|x|-5|null", "3|x|0|500000", "4|x|77|null");
  }

  @Test
  void aPermanentCellKeepsNoTtlWhenItsOwnIsCopied() throws Exception {
    create("CREATE TABLE t (k int PRIMARY KEY, v int) WITH default_time_to_live = 9000");
    sql("SELECT 1 k, 1 v").writeTo(table).option("ttl", "0").append();
    sql("SELECT 2 k, 1 v").writeTo(table).option("ttl", "5000").append();

    sql("SELECT k + 2 k, v, _ttl_v life FROM %s").writeTo(table).option("ttl", "life").append();

    assertThat(Rows.of(sql("SELECT k, round(_ttl_v, -3) FROM %s WHERE k > 2")))
        .containsExactly("3|null", "4|5000");
  }

  @Test
  void aDecimalKeyIsNeverWrittenBackAsAnotherPartition() {
    create("k decimal, c decimal, v int, PRIMARY KEY (k, c)");
    sql("INSERT INTO %s VALUES ('1.50', '2.50', 1)");
    String update = "INSERT INTO %s SELECT k, c, v + 1 FROM %s";

    assertThatThrownBy(() -> sql(update)).hasMessageContainingAll("column k", "asString=k");
    spark.conf().set("spark.colonnade.asString", "k");
    sql(update);

    assertThat(rows()).containsExactly("1.50|2.500000000000000000|2");
  }

  @Test
  void staticValuesNeedNoRow() throws Exception {
    create("k text, c int, s text static, a text, PRIMARY KEY (k, c)");
    sql("INSERT INTO %s (k, s) VALUES ('bare', 'one')");
    sql("INSERT INTO %s VALUES ('null', NULL, 'two', NULL), ('row', 1, 'three', 'a')");

    assertThat(Rows.of(sql("SELECT k, c, s, a FROM %s")))
        .containsExactly("bare|null|one|null", "null|null|two|null", "row|1|three|a");
    assertThatThrownBy(() -> sql("INSERT INTO %s VALUES ('k', NULL, 's', 'a')"))
        .hasStackTraceContaining("where k = 'k', c = null: its key column c is null");
  }

  @Test
  void everyTypeComesBackAsItWasWritten() {
    List<List<String>> cases =
        List.of(
            List.of("ascii", "'a'", "a"),
            List.of("bigint", "-9223372036854775808L", "-9223372036854775808"),
            List.of("blob", "X'6162'", "ab"),
            List.of("boolean", "false", "false"),
            List.of("date", "DATE'1500-01-01'", "1500-01-01"),
            List.of("decimal", "-1.25", "-1.250000000000000000"),
            List.of("double", "double('NaN')", "NaN"),
            List.of("duration", "'90m'", "1h30m"),
            List.of("float", "1.5", "1.5"),
            List.of("inet", "'2001:DB8::1'", "2001:db8:0:0:0:0:0:1"),
            List.of("smallint", "-3", "-3"),
            List.of("time", "'00:00:01'", "1000000000"),
            List.of("timestamp", "'1969-12-31 23:59:59.1239'", "1969-12-31 23:59:59.123"),
            List.of(
                "timeuuid",
                "'123E4567-E89B-12D3-A456-426655440B23'",
                "123e4567-e89b-12d3-a456-426655440b23"),
            List.of("tinyint", "127", "127"),
            List.of("varint", "12345678901234567890123", "12345678901234567890123"),
            List.of("list<int>", "array(2, 1, 2)", "[2, 1, 2]"),
            List.of("set<text>", "array('b', 'a', 'b')", "[a, b]"),
            List.of(
                "map<int, frozen<set<int>>>",
                "map(2, array(1), 1, array(4, 3))",
                "{1 -> [3, 4], 2 -> [1]}"),
            List.of("tuple<int, text>", "struct(1, 'x')", "{1, x}"),
            List.of("vector<float, 2>", "array(1, 2)", "[1.0, 2.0]"),
            List.of("place", "named_struct('zip', 10, 'city', 'Oslo')", "{Oslo, 10}"),
            List.of("frozen<place>", "struct('Rome', 20)", "{Rome, 20}"));
    StringBuilder columns = new StringBuilder("k int PRIMARY KEY");
    StringBuilder values = new StringBuilder();
    StringBuilder expected = new StringBuilder();
    for (int i = 0; i < cases.size(); i++) {
      columns.append(", v").append(10 + i).append(' ').append(cases.get(i).get(0));
      values.append(", ").append(cases.get(i).get(1));
      expected.append('|').append(cases.get(i).get(2));
    }
    create("CREATE TYPE place (city text, zip int); CREATE TABLE t (" + columns + ")");

    sql("INSERT INTO %s SELECT 1" + values);
    writer(spark.table(table).withColumn("k", lit(2))).mode("append").save();

    assertThat(rows()).containsExactly("1" + expected, "2" + expected);
  }

  @Test
  void deletesByKeyAndRangeThenTruncates() {
    create(CQL);
    sql("INSERT INTO %s SELECT 'k' || (id DIV 4), id, 'a', 'b' FROM range(0, 12, 1, 1)");

    sql("DELETE FROM %s WHERE k = 'k0'");
    sql("DELETE FROM %s WHERE k = 'k1' AND c > 4 AND c <= 6");
    sql("DELETE FROM %s WHERE k IN ('k2', 'k3') AND c = 9");
    sql("DELETE FROM %s WHERE a = 'a' AND c = 11");
    assertThat(Rows.inOrder(sql("SELECT c FROM %s ORDER BY c")))
        .containsExactly("4", "7", "8", "10");

    sql("TRUNCATE TABLE %s");
    assertThat(rows()).isEmpty();
  }

  @Test
  void aTableCanBeOverwrittenFromItself() {
    create(CQL);
    sql("INSERT INTO %s VALUES ('k', 1, 'a', 'b'), ('k', 2, 'a', 'b')");
    spark.conf().set("spark.colonnade.confirm.truncate", "true");

    sql("INSERT OVERWRITE %1$s SELECT k, c + 10, b, a FROM %1$s WHERE c = 2");
    assertThat(rows()).containsExactly("k|12|b|a");

    sql(
        "REPLACE TABLE %1$s PARTITIONED BY (c) TBLPROPERTIES ('clustering_key' = '') AS SELECT c, a FROM %1$s");
    assertThat(rows()).containsExactly("12|b");
  }

  @Test
  void aDroppedColumnComesBackEmpty() {
    create(CQL);
    sql("INSERT INTO %s VALUES ('k', 1, 'a', 'b')");

    sql("ALTER TABLE %s DROP COLUMN b");
    sql("ALTER TABLE %s ADD COLUMNS (b string, ip string COMMENT 'cql: inet')");
    sql("INSERT INTO %s (k, c, b, ip) VALUES ('k', 2, 'new', '::1')");

    assertThat(rows()).containsExactly("k|1|a|null|null", "k|2|null|new|0:0:0:0:0:0:0:1");
    assertThatThrownBy(() -> sql("ALTER TABLE %s DROP COLUMN c"))
        .hasMessageContaining("c is part of its primary key");
  }

  @Test
  void aFailedCreateAsSelectLeavesNoTable() {
    assertThatThrownBy(
            () ->
                sql(
                    "CREATE TABLE %s PARTITIONED BY (k) TBLPROPERTIES ('clustering_key' = '')"
                        + " AS SELECT nullif(id, 3) AS k, id FROM range(0, 4, 1, 2)"))
        .hasStackTraceContaining("its key column k is null");
    assertThat(spark.catalog().tableExists(table)).isFalse();

    sql(
        "CREATE TABLE %s PARTITIONED BY (k) TBLPROPERTIES ('clustering_key' = 'c.desc')"
            + " AS SELECT 1 AS k, id AS c, named_struct('x', id) AS s FROM range(0, 2, 1, 1)");
    assertThat(Rows.inOrder(spark.table(table))).containsExactly("1|1|{1}", "1|0|{0}");
  }

  @Test
  void refusesDataThatDoesNotFitByName() {
    create("k uuid, time timestamp, rate int, PRIMARY KEY (k, time)");
    String key = "'123e4567-e89b-12d3-a456-426655440b23'";
    Map.of(
            "SELECT " + key + " k, now() time, 1 rates",
            "no column rates. Did you mean rate?",
            "SELECT " + key + " k, 1 rate",
            "lacks the key column time",
            "SELECT " + key + " k, now() time, 1 rate, 2 RATE",
            "column rate twice",
            "SELECT " + key + " k, now() time, array(1) rate",
            "column rate of writes." + name + ": Spark's array<int> cannot be written as int",
            "SELECT 'Rex' k, DATE'2019-03-04' time",
            "Cannot write 'Rex' to column k",
            "SELECT " + key + " k, TIMESTAMP'2019-03-04 07:01:00.0001' time",
            "date_trunc('millisecond'")
        .forEach(
            (query, reason) ->
                assertThatThrownBy(() -> writer(spark.sql(query)).mode("append").save())
                    .hasStackTraceContaining(reason));
    assertThat(rows()).isEmpty();
  }

  void create(String cql) {
    sql("CREATE TABLE %s TBLPROPERTIES ('cql' = '" + cql + "')");
  }

  /** Runs a statement with the table's name for each {@code %s}. */
  Dataset<Row> sql(String statement) {
    return spark.sql(statement.replace("%1$s", table).replace("%s", table));
  }

  List<String> rows() {
    return Rows.of(spark.table(table));
  }

  DataFrameWriter<Row> writer(Dataset<Row> data) {
    return data.write()
        .format("colonnade")
        .options(backend())
        .option("keyspace", "writes")
        .option("table", name);
  }

  Dataset<Row> reversed(int c) {
    return sql("SELECT 'b' AS B, 'a' AS a, " + c + " AS c, 'k' AS k");
  }
}
