package io.colonnade.connector.read;

import static io.colonnade.connector.read.PetStore.metric;
import static io.colonnade.connector.read.PetStore.pet;
import static io.colonnade.connector.read.PetStore.plan;
import static io.colonnade.connector.read.PetStore.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is pushed down, as EXPLAIN and the metrics show it. */
class AccessPathTest {
  private static final String ONE_MINUTE =
      " WHERE pet = "
          + pet(7)
          + " AND time >= '2024-01-01 00:00:00' AND time <= '2024-01-01 00:01:00'";

  private final SparkSession spark = PetStore.open(true, Map.of());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT * FROM readings                                       | access: full scan, splits:
          SELECT * FROM readings WHERE pet IN ($1, $2, 'oops', NULL)   | access: lookup, keys: 2 [
          SELECT * FROM readings WHERE pet = $1 OR pet = $2            | access: lookup, keys: 2 [
          SELECT * FROM readings WHERE pet = 'oops'                    | access: none, splits: 0
          SELECT * FROM readings WHERE time < '2024-01-02'             | access: slice of every partition, ranges: [time < '2024-01-02T00:00:00Z'], splits:
          SELECT * FROM readings WHERE hr > 100 AND hr % 2 = 0         | access: full scan, filter: [hr > 100]
          SELECT * FROM named WHERE pet LIKE '%7'                      | left to Spark: [pet LIKE '%7'
          SELECT * FROM sensors WHERE site = '1' AND shard IN (1, 2)   | access: lookup, keys: 2 [
          SELECT * FROM sensors WHERE site = '1'                       | access: full scan, filter: [site = '1']
          SELECT * FROM readings LIMIT 3                               | limit: 3
          SELECT * FROM readings ORDER BY time DESC LIMIT 3            | first 0 and last 3, limit: 3 by time DESC
          SELECT * FROM newest_first ORDER BY time DESC LIMIT 3        | first 3 and last 0, limit: 3 by time DESC
          SELECT * FROM readings ORDER BY hr LIMIT 3                   | access: full scan, limit: 3 by hr
          SELECT DISTINCT pet FROM readings                            | first 1 and last 0, complete aggregate
          SELECT pet, max(time) FROM readings GROUP BY pet             | first 0 and last 1, complete aggregate: [max(time)]
          SELECT pet, max(time) FROM readings WHERE hr > 70 GROUP BY 1 | filter: [hr > 70], complete aggregate: [max(time)]
          SELECT count(DISTINCT pet) FROM readings                     | first 1 and last 0
          SELECT count(DISTINCT hr) FROM readings                      | access: full scan, splits
          SELECT pet, first(time), first(hr) FROM readings GROUP BY pet | first 1 and last 0
          SELECT * FROM (SELECT *, rank() OVER (PARTITION BY pet ORDER BY time DESC) n FROM readings) WHERE n = 1 | first 0 and last 1
          SELECT pet, max_by(hr, time) FROM readings GROUP BY pet      | first 0 and last 1
          SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY pet ORDER BY time DESC) n FROM readings) WHERE n <= 2 | first 0 and last 2
          SELECT lag(hr) OVER (PARTITION BY pet ORDER BY time) FROM readings            | SeriesWindow [lag(
          SELECT lag(hr, 2) OVER (PARTITION BY pet ORDER BY time) FROM newest_first     | MIRRORED
          SELECT lag(hr, 1, 0) OVER (PARTITION BY pet ORDER BY hr) FROM readings        | - Window [lag(
          SELECT lag(hr) OVER (PARTITION BY pet ORDER BY time) AS HR FROM readings WHERE hr % 2 = 0 | SeriesWindow [lag(
          SELECT pet, hr FROM readings ORDER BY hr                                      | splits: 1, asOf
          SELECT hr, count(DISTINCT steps), min(pet) FROM readings GROUP BY hr          | splits: 1, asOf
          SELECT date_trunc('HOUR', time), avg(hr) FROM readings GROUP BY 1             | partial aggregate: [sum(hr), count(hr)], group by: [time by hour in
          SELECT pet, to_date(time), count(*) FROM readings GROUP BY 1, 2               | complete aggregate: [count(*)], group by: [pet, time by date in
          SELECT pet, window, min(hr) FROM readings GROUP BY pet, window(time, '5 minutes') | complete aggregate: [min(hr)], group by: [pet, time by 300 seconds]
          """)
  void explainShowsWhatIsPushed(String query, String expected) {
    assertThat(plan(spark.sql(query.replace("$1", pet(1)).replace("$2", pet(2)))))
        .contains(expected);
  }

  @Test
  void theOneMinuteQueryIsOneSliceOfOnePartition() {
    Dataset<Row> query = spark.sql("SELECT hr FROM readings" + ONE_MINUTE);

    assertThat(plan(query))
        .contains("access: slice, keys: 1 [pet = " + pet(7) + "]")
        .contains(
            "ranges: [time >= '2024-01-01T00:00:00Z' AND time <= '2024-01-01T00:01:00Z'], splits: 1, asOf: ")
        .doesNotContain("Filter (");
    assertThat(rows(query)).containsExactly("[107]", "[67]");
    assertThat(
            metric(spark.sql("SELECT hr FROM readings" + ONE_MINUTE), "readings", "partitionsRead"))
        .isEqualTo(1);
    assertThat(metric(spark.sql("SELECT hr FROM readings" + ONE_MINUTE), "readings", "filesRead"))
        .isPositive();
    assertThat(metric(spark.sql("SELECT hr FROM readings" + ONE_MINUTE), "readings", "bytesRead"))
        .isPositive();
  }

  @Test
  void oneRowOfEachPetIsFoundBySeeking() {
    Dataset<Row> query = spark.table("readings").dropDuplicates("pet");
    assertThat(plan(query)).contains("first 1 and last 0");
    assertThat(rows(query)).hasSize(PetStore.PETS);
  }

  @Test
  void aLongOrOfWholeKeysIsLookedUp() {
    String keys =
        IntStream.range(0, 200)
            .mapToObj(i -> "(site = '%d' AND shard = %d)".formatted(i, i))
            .collect(Collectors.joining(" OR "));

    assertThat(plan(spark.sql("SELECT * FROM sensors WHERE " + keys)))
        .contains("access: lookup, keys: 200 [");
  }

  @Test
  void aBucketThatCannotBePushedStaysSparksOwnExpression() {
    assertThat(
            plan(
                spark.sql(
                    "SELECT date_trunc('hour', time), percentile(hr, 0.5) FROM readings GROUP BY 1")))
        .contains("date_trunc(hour")
        .doesNotContain("time_bucket");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT site FROM $ WHERE site COLLATE UTF8_LCASE = 'a'",
        "SELECT site FROM $ WHERE site = 'a' COLLATE UTF8_LCASE",
        "SELECT site FROM $ WHERE site COLLATE UTF8_LCASE IN ('a', 'b') OR site > 'b'",
        "SELECT count(*) FROM $ GROUP BY site COLLATE UTF8_LCASE",
        "SELECT max(site COLLATE UNICODE), count(DISTINCT site COLLATE UTF8_LCASE) FROM $",
        "SELECT site FROM $ ORDER BY site COLLATE UNICODE LIMIT 1",
        "SELECT lag(n) OVER (PARTITION BY site COLLATE UTF8_LCASE ORDER BY n) FROM $",
        "SELECT n FROM $ JOIN VALUES ('a') AS v(name) ON site = name COLLATE UTF8_LCASE",
        "SELECT /*+ MERGE(a) */ a.n FROM $ a JOIN $ b ON a.site COLLATE UTF8_LCASE = b.site"
      })
  @Tag("spark4")
  void aCollationIsHonoured(String query) {
    assumeFalse(spark.version().startsWith("3."), "Spark 3 has no collations");
    assertThat(rows(spark.sql(query.replace("$", "cased"))))
        .isEqualTo(rows(spark.sql(query.replace("$", "(" + PetStore.CASED + ")"))));
  }

  @Test
  void withoutPushdownEverythingIsLeftToSpark() {
    spark.conf().set("spark.colonnade.pushdown", "false");

    assertThat(
            plan(spark.sql("SELECT pet, max(time) FROM readings" + ONE_MINUTE + " GROUP BY pet")))
        .contains("access: full scan, left to Spark: [", "Exchange")
        .doesNotContain("aggregate:", "buckets:", "order:");
  }

  @Test
  void withoutAllowFilteringOnlySortedDataIsSearched() {
    spark.conf().set("spark.colonnade.allowFiltering", "false");

    assertThat(rows(spark.sql("SELECT hr FROM readings" + ONE_MINUTE))).hasSize(2);
    assertThat(rows(spark.sql("SELECT 1 FROM readings JOIN latest USING (pet)")))
        .hasSize(PetStore.PETS * PetStore.READINGS);
    assertThatThrownBy(() -> rows(spark.sql("SELECT hr FROM latest" + ONE_MINUTE)))
        .hasMessageContainingAll("p.latest on time needs", "allowFiltering");
    assertThatThrownBy(() -> rows(spark.sql("SELECT hr FROM readings WHERE time > '2024-01-01'")))
        .hasMessageContaining("on time needs");
    assertThatThrownBy(() -> rows(spark.sql("SELECT * FROM named WHERE pet LIKE '%7'")))
        .hasMessageContaining("on pet needs");
  }

  @Test
  void aSmallTableIsBroadcast() {
    assertThat(
            plan(
                PetStore.open(false, Map.of())
                    .sql("SELECT * FROM range(100000000) JOIN named ON id = age")))
        .contains("BroadcastHashJoin");
  }

  @Test
  void aJoinToAFilteredListReadsOnlyItsPartitions() {
    SparkSession plain = PetStore.open(false, Map.of());
    String list = "(SELECT " + PetStore.PET + " pet FROM range(40) WHERE id < 5)";

    assertJoinReads(
        plain, "SELECT /*+ BROADCAST(l) */ hr FROM readings JOIN " + list + " l USING (pet)", 5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT $PET pet FROM range(3)
          SELECT * FROM VALUES ($1), ($2), ($3), ('oops'), (NULL) AS v(pet)
          SELECT pet FROM named WHERE age < 3
          """)
  void withTheExtensionsSoDoesAJoinToAnyList(String list) {
    String keys =
        list.replace("$PET", PetStore.PET)
            .replace("$1", pet(1))
            .replace("$2", pet(2))
            .replace("$3", pet(3));

    assertJoinReads(spark, "SELECT hr FROM readings JOIN (" + keys + ") USING (pet)", 3);
    assertJoinReads(spark, "SELECT hr FROM (" + keys + ") JOIN readings USING (pet)", 3);
    assertJoinReads(spark, "SELECT hr FROM readings WHERE hr > 0 AND pet IN (" + keys + ")", 3);
    for (String result : List.of("avg(hr)", "max_by(hr, time)")) {
      String perPet = "(SELECT pet, " + result + " FROM readings GROUP BY pet)";
      Dataset<Row> query =
          spark.sql("SELECT * FROM " + perPet + " JOIN (" + keys + ") USING (pet)");
      assertThat(metric(query, "readings", "partitionsRead")).as(plan(query)).isEqualTo(3);
    }
  }

  /** The query asks for every seventh number from -70, so the first ten match no key. */
  @ParameterizedTest
  @CsvSource({"false, 300", "true, 300", "false, 1100", "true, 1100"})
  void aJoinToHundredsOfKeysReadsOnlyTheirPartitions(boolean extensions, int keys) {
    Dataset<Row> query = joinCrowd(extensions, "int(7 * id - 70)", keys);
    long found = keys - 10L;

    assertThat(metric(query, "crowd", "partitionsRead")).as(plan(query)).isEqualTo(found);
    assertThat(rows(query))
        .containsExactly("[%d,%d]".formatted(found, 7 * found * (found - 1) / 2));
  }

  @ParameterizedTest
  @CsvSource({
    "2, int(id), 3",
    "16, int(id), 3",
    "16, int(-1 - id), 0",
    "16, 'int(if(id < 0, id, NULL))', 0"
  })
  void aPrunedScanKeepsItsBuckets(int buckets, String key, int found) {
    spark.conf().set("spark.colonnade.splitCount", buckets);
    Dataset<Row> query =
        spark.sql(
            ("SELECT /*+ MERGE(a) */ a.v FROM crowd a LEFT JOIN (SELECT /*+ BROADCAST(l) */ id"
                    + " FROM crowd JOIN (SELECT %s id FROM range(3)) l USING (id)) b USING (id)"
                    + " WHERE a.v < 5 AND isnull(b.id)")
                .formatted(key));

    assertThat(plan(query)).contains("dynamicpruning").doesNotContain("hashpartitioning");
    assertThat(rows(query)).hasSize(5 - found);
  }

  @Test
  void aJoinToMuchOfTheTableScansIt() {
    Dataset<Row> query = joinCrowd(true, "int(id)", 4_000);

    assertThat(metric(query, "crowd", "partitionsRead")).isEqualTo(PetStore.CROWD);
    assertThat(rows(query)).containsExactly("[4000," + 4_000 * 3_999 / 2 + "]");
  }

  @Test
  void theSparkUiShowsWhatAScanRead() throws TimeoutException {
    UDF0<String> execution = () -> TaskContext.get().getLocalProperty("spark.sql.execution.id");
    spark.udf().register("execution", execution, DataTypes.StringType);
    Dataset<Row> query = spark.sql("SELECT execution(), v FROM crowd");
    long id = Long.parseLong(query.collectAsList().get(0).getString(0));
    spark.sparkContext().listenerBus().waitUntilEmpty();

    var shown = spark.sharedState().statusStore().executionMetrics(id);
    SparkPlan scan =
        query.queryExecution().executedPlan().find(BatchScanExec.class::isInstance).get();
    assertThat(shown.apply(scan.longMetric("partitionsRead").id())).isEqualTo("8000");
    assertThat(shown.apply(scan.longMetric("filesRead").id())).matches("[1-9]\\d*");
    assertThat(shown.apply(scan.longMetric("bytesRead").id())).matches("[1-9]\\d*");
  }

  private static Dataset<Row> joinCrowd(boolean extensions, String key, int keys) {
    return PetStore.open(extensions, Map.of())
        .sql(
            ("SELECT /*+ BROADCAST(l) */ count(*), sum(v) FROM crowd"
                    + " JOIN (SELECT %s id FROM range(9999) WHERE id < %d) l USING (id)")
                .formatted(key, keys));
  }

  private static void assertJoinReads(SparkSession session, String query, int pets) {
    assertThat(rows(session.sql(query))).hasSize(pets * PetStore.READINGS);
    assertThat(metric(session.sql(query), "readings", "partitionsRead"))
        .as(plan(session.sql(query)))
        .isEqualTo(pets);
  }
}
