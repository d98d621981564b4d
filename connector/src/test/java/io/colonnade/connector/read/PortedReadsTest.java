package io.colonnade.connector.read;

import static io.colonnade.connector.read.PetStore.plan;
import static io.colonnade.connector.read.PetStore.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.Folders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Time ranges of a timeuuid, and absent collections as empty, on every back end. */
@Tag("gate")
class PortedReadsTest {
  private static final String KEYSPACE = "ported";
  private static final List<String> CATALOGS = List.of("store", "files", "live");
  private static final String EVENTS =
      "k int, id timeuuid, n int, seen timeuuid, PRIMARY KEY (k, id)";
  private static final Map<String, String> TABLES =
      Map.of(
          "rising", "(" + EVENTS + ")",
          "falling", "(" + EVENTS + ") WITH CLUSTERING ORDER BY (id DESC)",
          "bags",
              "(k int, c int, l list<int>, s set<text> static, m frozen<map<int, int>>, PRIMARY KEY (k, c))");

  private static SparkSession spark;

  /** Each second has its first and last timeuuid, whose strings are not in the order of time. */
  @BeforeAll
  static void writeTables() {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace(KEYSPACE);
    TABLES.forEach((name, columns) -> node.execute("CREATE TABLE ported." + name + columns));
    for (String table : List.of("rising", "falling")) {
      for (int n = 0; n < 20; n++) {
        String id =
            "%sTimeuuid(%d)"
                .formatted(n % 2 == 0 ? "min" : "max", 1_704_067_200_000L + 100_000L * (n / 2));
        node.execute(
            "INSERT INTO ported.%s (k, id, n, seen) VALUES (1, %s, %d, %2$s)"
                .formatted(table, id, n));
      }
    }
    node.execute("INSERT INTO ported.bags (k, c, l, s, m) VALUES (1, 1, [7], {'a'}, {1: 2})");
    node.execute("INSERT INTO ported.bags (k, c) VALUES (2, 1)");
    node.execute("INSERT INTO ported.bags (k, c) VALUES (2, 2)");
    node.snapshotKeyspace(KEYSPACE, KEYSPACE);

    Map<String, String> settings = new HashMap<>(Sparks.catalog("files", node.dataDirectory()));
    settings.putAll(Sparks.catalog("store", Folders.temporary()));
    settings.put("spark.sql.catalog.files.snapshot", KEYSPACE);
    settings.put("spark.sql.catalog.live", Sparks.CATALOG);
    node.settings().forEach((key, value) -> settings.put("spark.sql.catalog.live." + key, value));
    spark = Sparks.withExtensions(settings);
    spark.sql("CREATE NAMESPACE store.ported");
    TABLES.forEach(
        (name, columns) -> {
          spark.sql(
              "CREATE TABLE store.ported.%s TBLPROPERTIES ('cql' = 'CREATE TABLE %1$s %s')"
                  .formatted(name, columns));
          spark.sql(
              "INSERT INTO store.ported.%s BY NAME SELECT * FROM files.ported.%1$s"
                  .formatted(name));
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          $t >= '2024-01-01 00:01:40' AND $t < '2024-01-01 00:05:00' | id >= minTimeuuid(1704067300000) AND id < minTimeuuid(1704067500000)
          $t > '2024-01-01 00:01:40'                                 | id > minTimeuuid(1704067300000)
          '2024-01-01 00:01:40.000999' >= $t                         | id <= maxTimeuuid(1704067300000)
          $t = '2024-01-01 00:01:40.000999'                          | id = maxTimeuuid(1704067300000)
          $t > '1000-01-01' AND $t < '9999-01-01'                    | id > minTimeuuid(0)
          """)
  void aRangeOfTimeIsASliceWithTheRowsThatTheServerGives(String sql, String cql) {
    SparkSession.setActiveSession(spark);
    List<String> expected =
        StreamSupport.stream(
                CassandraNode.shared()
                    .execute("SELECT n FROM ported.rising WHERE k = 1 AND " + cql)
                    .spliterator(),
                false)
            .map(row -> "[" + row.getInt(0) + "]")
            .sorted()
            .toList();
    assertThat(expected).isNotEmpty();
    for (String catalog : CATALOGS) {
      for (String table : List.of("rising", "falling")) {
        Dataset<Row> sliced = where(catalog, table, sql, "id");
        assertThat(plan(sliced))
            .contains("ranges: [timeuuid_timestamp(id)")
            .doesNotContain("filter:", "Filter (");
        assertThat(rows(sliced)).as(catalog + " " + table).isEqualTo(expected);
      }
    }
    Dataset<Row> filtered = where("files", "rising", sql, "seen");
    assertThat(plan(filtered)).contains("filter: [timeuuid_timestamp(seen)");
    assertThat(rows(filtered)).isEqualTo(expected);
    assertThat(rows(where("files", "falling", "id > '0' AND " + sql, "id"))).isEqualTo(expected);
    assertThat(rows(where("files", "rising", sql, "upper(id)"))).isEqualTo(expected);
  }

  @Test
  void onlyAUuidOfVersionOneHasATime() {
    SparkSession.setActiveSession(spark);
    String call = "SELECT string(store.timeuuid_timestamp(%s))";
    // The example of RFC 9562.
    assertThat(rows(spark.sql(call.formatted("'C232AB00-9414-11EC-B3C8-9F6BDECED846'"))))
        .containsExactly("[2022-02-22 19:22:22]");
    assertThat(rows(spark.sql(call.formatted("'919108f7-52d1-4320-9bac-f847db4148a8'"))))
        .containsExactly("[null]");
    assertThatThrownBy(() -> rows(spark.sql(call.formatted("'noon'"))))
        .hasStackTraceContaining("takes a timeuuid, not 'noon'");
  }

  @Test
  void filtersAggregatesAndWindowsSeeAbsentCollectionsAsEmpty() {
    SparkSession.setActiveSession(spark);
    for (String catalog : CATALOGS) {
      spark
          .read()
          .option("emptyCollections", true)
          .table(catalog + ".ported.bags")
          .createOrReplaceTempView("bags");
      assertThat(
              rows(
                  spark.sql(
                      "SELECT k, to_json(struct(l, s, m)) FROM bags WHERE c = 1 AND l IS NOT NULL")))
          .containsExactly(
              "[1,{\"l\":[7],\"s\":[\"a\"],\"m\":{\"1\":2}}]", "[2,{\"l\":[],\"s\":[],\"m\":{}}]");
      assertThat(rows(spark.sql("SELECT k FROM bags WHERE l IS NULL OR s IS NULL OR m IS NULL")))
          .isEmpty();
      assertThat(rows(spark.sql("SELECT count(l), count(s), count(m) FROM bags")))
          .containsExactly("[3,3,3]");
      assertThat(
              rows(
                  spark.sql(
                      "SELECT k, c, to_json(lag(l) OVER (PARTITION BY k ORDER BY c)) FROM bags")))
          .containsExactly("[1,1,null]", "[2,1,null]", "[2,2,[]]");
      assertThat(rows(spark.sql("SELECT count(l) FROM " + catalog + ".ported.bags")))
          .containsExactly("[1]");
    }
  }

  private static Dataset<Row> where(String catalog, String table, String condition, String uuid) {
    return spark.sql(
        "SELECT n FROM %s.ported.%s WHERE %s"
            .formatted(
                catalog,
                table,
                condition.replace("$t", catalog + ".timeuuid_timestamp(" + uuid + ")")));
  }
}
