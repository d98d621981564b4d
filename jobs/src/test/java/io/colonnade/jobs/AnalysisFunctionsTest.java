package io.colonnade.jobs;

import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.jobs.heartrate.PetIds;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The analyses as functions of Spark SQL. */
final class AnalysisFunctionsTest {
  /** Series of one reading to more than a batch, with gaps, zeros, nulls and fractions. */
  private static final String READINGS =
      """
      SELECT pet_uuid(concat('pet ', pet)) AS pet_chip_id,
        timestamp_seconds(1711800000 + 20 * n + 3000 * (n DIV 1000)) AS time,
        CASE WHEN n % 97 = 5 THEN 0 WHEN n % 89 = 5 THEN NULL WHEN n % 500 > 470 THEN 170 + n % 7
          ELSE 60 + pmod(hash(n, pet), 60) / 2 END AS heart_rate
      FROM range(6) AS pets(pet), range(9000) AS readings(n) WHERE n < pow(6.5, pet)""";

  private static final List<String> CALLS =
      List.of(
          "rollup(TABLE(%s), '10m', fill => 'linear', percentiles => array(50, 97.5))",
          "daily(TABLE(%s), rate_zones => '70, 100', gap => INTERVAL 5 MINUTES)",
          "alerts(TABLE(%s), high => '1.5x', low => 50)");

  @TempDir static Path store;
  private static SparkSession spark;

  @BeforeAll
  static void write() {
    spark = Sparks.withExtensions(Sparks.catalog("wc", store));
    spark.conf().set("spark.sql.session.timeZone", "Europe/Paris");
    spark.sql("CREATE TEMPORARY VIEW readings AS " + READINGS);
    spark.sql("CREATE NAMESPACE wc.pets");
    create("heartrate_v2", "pet_chip_id", "time");
    create("newest_first", "pet_chip_id", "time.desc");
    create("by_time", "time", "pet_chip_id");
  }

  /** A command leaves a session of its own active. */
  @BeforeEach
  void activate() {
    SparkSession.setActiveSession(spark);
  }

  private static void create(String table, String key, String clustering) {
    spark.sql(
        ("CREATE TABLE wc.pets.%s (pet_chip_id string, time timestamp, heart_rate double)"
                + " PARTITIONED BY (%s) TBLPROPERTIES ('clustering_key' = '%s')")
            .formatted(table, key, clustering));
    spark.sql("INSERT INTO wc.pets." + table + " BY NAME SELECT * FROM readings");
  }

  @Test
  void everyLayoutGivesTheSameRowsAndThoseInOrderNeedNoSort() {
    for (String call : CALLS) {
      List<Row> expected = call(call, "readings").collectAsList();
      assertThat(expected).isNotEmpty();
      for (String table : List.of("heartrate_v2", "newest_first", "by_time")) {
        Dataset<Row> result = call(call, "wc.pets." + table);
        assertThat(result.collectAsList()).hasSameSizeAs(expected).hasSameElementsAs(expected);
        if (!table.equals("by_time")) {
          assertThat(plan(result)).containsOnlyOnce("BatchScan").doesNotContain("Exchange", "Sort");
        }
      }
    }
  }

  /** The fraction is exact in binary, since Spark's versions round others differently. */
  @Test
  void rollupsEqualSparksOwnAggregates() {
    String aggregates =
        """
        SELECT pet_chip_id, date_trunc('hour', time), count(*), min(heart_rate), max(heart_rate),
          avg(heart_rate), percentile(heart_rate, 0.375)
        FROM readings WHERE heart_rate BETWEEN 1 AND 172 GROUP BY 1, 2 ORDER BY 1, 2""";
    Dataset<Row> rollup =
        call(
            "rollup(TABLE(%s), every => 'hour', percentiles => 37.5, valid => '0-172')",
            "wc.pets.heartrate_v2");
    assertThat(
            rollup
                .drop("time_avg_rate", "hours_covered")
                .orderBy("pet_chip_id", "bucket")
                .collectAsList())
        .isEqualTo(spark.sql(aggregates).collectAsList());
  }

  @Test
  void aPartitionThatAScanWouldSliceIsStillOneSeries() {
    String call = CALLS.get(2);
    List<Row> expected = call(call, "readings").collectAsList();
    for (SparkSession session : List.of(Sparks.newSession(Map.of()), spark)) {
      SparkSession.setActiveSession(session);
      session
          .read()
          .format("colonnade")
          .option("splitCount", 8)
          .load(store.resolve("pets/heartrate_v2").toString())
          .createOrReplaceTempView("sliced");
      Dataset<Row> alerts = session.sql("SELECT * FROM " + call.formatted("sliced"));
      assertThat(alerts.collectAsList()).containsExactlyInAnyOrderElementsOf(expected);
      // Only the connector's extensions ask the scan to keep it whole.
      assertThat(plan(alerts).contains("Exchange"))
          .as(plan(alerts))
          .isNotEqualTo(session.equals(spark));
    }
  }

  @Test
  void aConditionOnThePetReadsOnlyThatPet() {
    Dataset<Row> days =
        spark.sql(
            "SELECT readings FROM daily(TABLE(SELECT time, heart_rate, PET_CHIP_ID FROM wc.pets.heartrate_v2))"
                + " WHERE pet_chip_id = pet_uuid('pet 1') AND readings > 1");
    assertThat(days.collectAsList()).containsExactly(RowFactory.create(6L));
    assertThat(plan(days)).contains("keys: 1").doesNotContain("Exchange");
  }

  @Test
  void callsWorkInWithClausesViewsAndSelfJoins() {
    spark.sql(
        """
        CREATE TEMPORARY VIEW days AS
        WITH log AS (SELECT * FROM VALUES (7, TIMESTAMP_NTZ '2024-01-01 23:30', 60.5),
          (7, TIMESTAMP_NTZ '2024-01-02 00:30', 70.0) AS log(pet_chip_id, Time, heart_rate))
        SELECT * FROM daily(TABLE(log))""");
    String join =
        "SELECT string(b.day), string(b.min_rate - a.min_rate) FROM days a JOIN days b"
            + " ON a.pet_chip_id = b.pet_chip_id AND b.day = a.day + 1";
    assertThat(spark.sql(join).collectAsList())
        .containsExactly(RowFactory.create("2024-01-02", "9.5"));
  }

  @Test
  void theSqlCommandHasThemAndTheyEqualTheCommands() {
    List<Object> paris = List.of("--store", store, "--zone", "Europe/Paris");
    assertThat(
            rows(
                "sql",
                paris,
                "SELECT * FROM rollup(TABLE(heartrate_v2), '6h', fill => NULL) ORDER BY 1, 2"))
        .isNotEmpty()
        .isEqualTo(rows("rollup", paris, "--every=6h", "--fill=null"));
  }

  @Test
  void aNameIsOnlyEverText() {
    String name = "O'Neil\\'); DROP TABLE x; -- ${env:HOME} é";
    String uuid = UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).toString();
    String query =
        "SELECT pet_uuid(:name), pet_uuid(concat(:name, left('x', id))), pet_uuid(7), pet_uuid(NULL) FROM range(1)";
    assertThat(spark.sql(query, Map.of("name", name)).first())
        .isEqualTo(RowFactory.create(uuid, uuid, PetIds.uuid("7"), null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          daily('readings')                            | must be TABLE(name)
          rollup(TABLE(readings))                      | every
          rollup(TABLE(readings), 'hour) --')          | 'hour) --' is not a width
          rollup(TABLE(readings), 'hour', 'last')      | argument 3 needs a name
          rollup(TABLE(readings), 'hour', every => 1)  | every is given twice
          daily(TABLE(readings), zones => 60)          | no argument zones, only [gap, rate_zones, valid]
          daily(TABLE(readings), rate_zones => 0)      | : rate_zones must be above zero
          alerts(TABLE(readings), high => rand())      | high must be a constant
          alerts(TABLE(SELECT 1 AS time))              | no column heart_rate
          """)
  void aMistakeIsNamed(String call, String message) {
    assertThatThrownBy(() -> spark.sql("SELECT * FROM " + call)).hasMessageContaining(message);
  }

  private static Dataset<Row> call(String call, String table) {
    return spark.sql("SELECT * FROM " + call.formatted(table));
  }

  private static String plan(Dataset<Row> rows) {
    return rows.queryExecution().executedPlan().toString();
  }
}
