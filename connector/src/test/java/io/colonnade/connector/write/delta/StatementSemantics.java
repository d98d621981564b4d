package io.colonnade.connector.write.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.Rows;
import io.colonnade.connector.testing.Sparks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What UPDATE, MERGE and DELETE mean, on every back end that can be written. */
abstract class StatementSemantics {
  static final String STATICS = "k int, c int, s int static, v int, PRIMARY KEY (k, c)";
  private static final int STEPS = Integer.getInteger("colonnade.statements", 8);
  private static final long SEED = Long.getLong("colonnade.seed", 1);
  private static final AtomicInteger TABLES = new AtomicInteger();

  SparkSession spark;
  String name;
  String table;

  /** The options that name the back end. */
  abstract Map<String, String> backend();

  @BeforeEach
  void openCatalog() {
    spark = Sparks.newSession(settings());
    spark.sql("CREATE NAMESPACE IF NOT EXISTS wc.edits");
    name = "t" + TABLES.incrementAndGet();
    table = "wc.edits." + name;
  }

  @Tag("gate")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void randomStatementsEqualAModelInPlainSpark(boolean extensions) {
    spark = extensions ? Sparks.withExtensions(settings()) : spark;
    long seed = 1000 * SEED + 2L * backend().size() + (extensions ? 1 : 0);
    RandomStatements random = new RandomStatements(seed);
    create(RandomStatements.CQL);
    Dataset<Row> first = spark.sql(random.rows(70));
    StructType columns = spark.table(table).schema();
    List<Row> model = first.collectAsList();
    first.write().insertInto(table);

    for (int number = 0; number < STEPS; number++) {
      RandomStatements.Step step = random.next(number);
      spark.sql(random.rows(40)).createOrReplaceTempView("source");
      spark.createDataFrame(model, columns).createOrReplaceTempView("model");
      model = spark.sql(step.model()).collectAsList();
      sql(step.statement());

      assertThat(spark.table(table).collectAsList())
          .as("seed %d, step %d: %s", seed, number, step.statement())
          .containsExactlyInAnyOrderElementsOf(model);
    }
  }

  @Test
  void anUpdateWritesOnlyWhatChangesAndKeepsEachCellsExpiry() {
    create(
        "CREATE TABLE t (k int PRIMARY KEY, a int, b int, tags set<int>, m map<int, int>, added int)"
            + " WITH default_time_to_live = 9000");
    write(
        "SELECT *, 1 b, array(1) tags, map(1, 1) m FROM VALUES (1, 1, 500), (2, 2, 0) t(k, a, life)",
        Map.of(
            "ttl", "life", "writetime", "7", "spark.cassandra.output.allowNonIdempotent", "true"));

    sql("UPDATE %s SET a = 2, b = 3, tags = array(3, 2), m = map(1, 1), added = 4");

    assertThat(
            rows(
                "SELECT k, a, b, tags, m, _writetime_a = 7, _writetime_m[0] = 7, round(_ttl_a, -2),"
                    + " round(_ttl_b, -2), round(_ttl_tags[1], -2), round(_ttl_added, -2) FROM %s"))
        .containsExactly(
            "1|2|3|[2, 3]|{1 -> 1}|false|true|500|500|500|9000",
            "2|2|3|[2, 3]|{1 -> 1}|true|true|null|null|null|9000");
    spark.conf().set("spark.colonnade.ttl", 300);
    sql("UPDATE %s SET b = 5 WHERE _writetime_a = 7");
    assertThat(rows("SELECT k, b, round(_ttl_b, -2) FROM %s"))
        .containsExactly("1|3|500", "2|5|300");
  }

  @Test
  void staticValuesGoWithTheirPartitionAndNotWithARow() {
    create(STATICS);
    sql("INSERT INTO %s SELECT id DIV 2, id % 2, id DIV 2, id FROM range(10)");

    sql("DELETE FROM %s WHERE s = 0 OR k % 5 = 1");
    sql("DELETE FROM %s WHERE v IN (4, 5, 6)");
    sql("MERGE INTO %s USING (SELECT * FROM range(4, 5)) ON k = id WHEN MATCHED THEN DELETE");
    assertThat(rows()).containsExactly("2|null|2|null", "3|1|3|7");

    sql("UPDATE %s SET s = s + 10");
    refused("UPDATE %s SET v = 7", "where k = 2", "only static values");
    String insert = " WHEN NOT MATCHED THEN INSERT (k, c) VALUES (3, id)";
    sql("MERGE INTO %s USING (SELECT * FROM range(2, 3)) ON k = 3 AND c = id" + insert);
    sql(
        "MERGE INTO %s USING (SELECT * FROM range(3, 4)) ON k = 3 AND c = id WHEN MATCHED THEN DELETE"
            + insert);
    assertThat(rows()).containsExactly("2|null|12|null", "3|1|13|7", "3|2|13|null", "3|3|13|null");

    sql("DELETE FROM %s WHERE v IS NULL");
    assertThat(rows()).containsExactly("3|1|13|7");
  }

  @Tag("gate")
  @Test
  void aStaticListThatManyRowsSetHasItsElementsOnce() {
    create("k int, c int, l list<int> static, PRIMARY KEY (k, c)");
    sql("INSERT INTO %s SELECT id % 2, id, array(1) FROM range(40)");
    spark.conf().set("spark.sql.adaptive.enabled", false);
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);

    sql(
        "MERGE INTO %s USING (SELECT * FROM range(40)) ON c = id WHEN MATCHED THEN UPDATE SET l = concat(l, l)");

    assertThat(rows("SELECT DISTINCT k, l FROM %s")).containsExactly("0|[1, 1]", "1|[1, 1]");
  }

  @Test
  void aListOfKeysIsDeletedWithoutAScan() {
    create("k uuid, c int, d int, s int static, PRIMARY KEY (k, c, d)");
    String prefix = "25ea1682-e164-36c0-a67a-bdc095920f6";
    sql(
        "INSERT INTO %s SELECT '"
            + prefix
            + "' || id DIV 4, id DIV 2 % 2, id % 2, 9 FROM range(8)");
    sql("SELECT '" + prefix + "' || id k, id FROM range(2) UNION ALL SELECT NULL, 1")
        .createOrReplaceTempView("listed");
    String tooLarge = " UNION ALL SELECT k, 4294967296 FROM listed";

    for (String where :
        List.of(
            "k IN (SELECT k FROM listed WHERE id = 0 OR k IS NULL)",
            "(c, k) IN (SELECT id, k FROM (SELECT * FROM listed" + tooLarge + "))",
            "(k, c, d) IN (SELECT k, 0, 1 FROM listed)")) {
      assertThat(sql("EXPLAIN DELETE FROM %s WHERE " + where).first().getString(0))
          .contains("WriteDelta")
          .doesNotContain("BatchScan");
      sql("DELETE FROM %s WHERE " + where);
    }

    refused("DELETE FROM %s WHERE k IN (SELECT upper(k) FROM listed)", "is spelt '" + prefix);
    assertThat(rows()).containsExactly(prefix + "1|0|0|9");
  }

  @Tag("gate")
  @Test
  void aCellFromTheFutureIsNeverLeftSilently() {
    create("k int, c int, a int, b int, PRIMARY KEY (k, c)");
    write("SELECT 1 k, 1 c, 1 a", Map.of("writetime", "9000000000000000"));

    refused("UPDATE %s SET a = 2", "where k = 1, c = 1", "column a", "in the future");
    refused("DELETE FROM %s WHERE a = 1", "in the future");
    refused("DELETE FROM %s WHERE k % 2 = 1", "in the future");
    sql("UPDATE %s SET b = 2");

    assertThat(rows()).containsExactly("1|1|1|2");
  }

  @Tag("gate")
  @Test
  void aDecimalKeyIsChangedOnlyInItsOwnBytes() {
    create("k decimal PRIMARY KEY, v int");
    sql("INSERT INTO %s VALUES ('1.5', 1), ('1.50', 2)");

    sql("UPDATE %s SET v = 3 WHERE v = 1");
    refused("UPDATE %s SET v = 4 WHERE v = 2", "other bytes", "asString");
    spark.conf().set("spark.colonnade.asString", "k");
    sql("UPDATE %s SET v = 4 WHERE v = 2");
    assertThat(rows()).containsExactly("1.50|4", "1.5|3");
    sql("DELETE FROM %s WHERE k = '1.50'");
    assertThat(rows()).containsExactly("1.5|3");
  }

  @Tag("gate")
  @Test
  void whatCannotBeRightIsRefusedAndChangesNothing() {
    create("k int, c int, s int static, v int, id uuid, PRIMARY KEY (k, c)");
    sql("INSERT INTO %s VALUES (1, 1, 1, 1, NULL)");
    String merge = "MERGE INTO %s USING (SELECT * FROM range(1, 3)) r ON ";

    refused("UPDATE %s SET c = c + 1", "c is a key column");
    refused(merge + "k = r.id WHEN MATCHED THEN UPDATE SET c = 2", "c is a key column");
    refused(merge + "k <= r.id WHEN MATCHED THEN UPDATE SET v = r.id", "CARDINALITY");
    refused("UPDATE %s SET s = v + 1", "s is static");
    refused("UPDATE %s SET id = 'Rex'", "where k = 1, c = 1", "column id", "UUID");
    refused("UPDATE %s.cells SET value = ''", "a view");
    refused("DELETE FROM %s WHERE v = 1.5 OR c > v", "equals 1.5");
    for (String option : List.of("writetime=5", "ignoreNulls=true", "asOf=now")) {
      sql("SET spark.colonnade." + option);
      refused("UPDATE %s SET v = NULL", "option " + option.split("=", -1)[0]);
      sql("RESET spark.colonnade." + option.split("=", -1)[0]);
    }
    sql("EXPLAIN UPDATE %s SET v = 2").collectAsList();

    assertThat(rows()).containsExactly("1|1|1|1|null");
  }

  void create(String cql) {
    sql("CREATE TABLE %s TBLPROPERTIES ('cql' = '" + cql + "')");
  }

  /** Runs a statement with the table's name for each {@code %s}. */
  Dataset<Row> sql(String statement) {
    return spark.sql(statement.replace("%s", table));
  }

  List<String> rows() {
    return Rows.of(spark.table(table));
  }

  List<String> rows(String query) {
    return Rows.of(sql(query));
  }

  void refused(String statement, String... reasons) {
    var failure = assertThatThrownBy(() -> sql(statement), "%s", statement);
    for (String reason : reasons) {
      failure.hasStackTraceContaining(reason);
    }
  }

  void write(String query, Map<String, String> options) {
    sql(query)
        .write()
        .format("colonnade")
        .options(backend())
        .options(options)
        .options(Map.of("keyspace", "edits", "table", name))
        .mode("append")
        .save();
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(Map.of("spark.sql.catalog.wc", Sparks.CATALOG));
    backend().forEach((key, value) -> settings.put("spark.sql.catalog.wc." + key, value));
    return settings;
  }
}
