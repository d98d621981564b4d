package io.colonnade.connector.read;

import static io.colonnade.connector.read.PetStore.plan;
import static io.colonnade.connector.read.PetStore.rows;
import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.colonnade.storage.testing.Folders;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries in which Spark's optimizer reasons about our scans, compared with plain Spark. */
class OptimizerFaultsTest {
  private static final String PETS = "SELECT int(id) pet, int(id - 1) parent FROM range(8)";

  /** Two pets have no visits. */
  private static final String VISITS =
      "SELECT int(id % 6) pet, int(id) t, int(60 + 3 * id) hr, int(id % 4) grp FROM range(18)";

  @BeforeAll
  static void writeTables() {
    SparkSession spark = PetStore.open(false, Map.of());
    PetStore.create(spark, "pets", "pet int PRIMARY KEY, parent int", PETS);
    PetStore.create(
        spark, "visits", "pet int, t int, hr int, grp int, PRIMARY KEY (pet, t)", VISITS);
  }

  private static SparkSession open(boolean extensions) {
    return PetStore.open(
        extensions,
        Map.of("spark.sql.sources.v2.bucketing.enabled", "true", "spark.sql.ansi.enabled", "true"));
  }

  private static Dataset<Row> ours(SparkSession spark, String query) {
    return spark.sql(query.replace("$pets", "pets").replace("$visits", "visits"));
  }

  private static List<String> plain(String query) {
    String inline = query.replace("$pets", "(" + PETS + ")").replace("$visits", "(" + VISITS + ")");
    return rows(open(false).sql(inline));
  }

  private static void assertAsPlainSpark(String query) {
    List<String> expected = plain(query);
    assertThat(expected).isNotEmpty();
    assertThat(rows(ours(open(true), query))).as("with the extensions").isEqualTo(expected);
    assertThat(rows(ours(open(false), query))).as("without them").isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count(*) FROM $visits v WHERE v.pet = p.pet",
        "count(hr) + 1 FROM $visits v WHERE v.t = p.pet - 3",
        "coalesce(max(hr), -1) + coalesce(avg(hr), -2) FROM $visits v WHERE v.pet = p.pet",
        "count(*) FROM $visits v WHERE v.pet = p.pet HAVING count(*) < 2",
        "coalesce(min(hr), -1) FROM $visits v HAVING min(hr) > 10 * p.pet",
        "max(hr) FROM $visits v WHERE v.pet = p.pet AND (hr > 100 OR t IN (SELECT id FROM range(3)))"
      })
  void aCorrelatedAggregateOfNoRowsIsSparks(String subquery) {
    assertAsPlainSpark("SELECT pet, (SELECT " + subquery + ") FROM $pets p");
  }

  @Test
  void aggregatesAreStillPushedWhereNoCountCanBeLost() {
    String correlated = "SELECT (SELECT avg(hr) FROM visits v WHERE v.pet = p.pet) FROM pets p";
    String uncorrelated = "SELECT * FROM pets WHERE pet < (SELECT %s FROM visits)";

    // Spark 4 offers no aggregate of a correlated subquery.
    if (open(false).version().startsWith("3.")) {
      assertThat(plan(open(false).sql(correlated))).contains("partial aggregate");
    }
    assertThat(plan(open(false).sql(uncorrelated.formatted("max(t)")))).contains("[max(t)]");
    assertThat(plan(open(true).sql(uncorrelated.formatted("count(*)"))))
        .contains("aggregate: [count(*)]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKeptTableMayBeJoinedWithItself(boolean extensions) {
    SparkSession spark = open(extensions);
    assertThat(plan(spark.table("visits"))).contains("TokenBuckets 2");
    List<UnaryOperator<Dataset<Row>>> queries =
        List.of(
            t -> broadcast(t.as("a")).join(t.as("b"), "grp").groupBy("a.pet").count(),
            t ->
                broadcast(t.as("a"))
                    .join(t.as("b"), "grp")
                    .select(expr("a.pet"), expr("sum(b.hr) OVER (PARTITION BY a.pet)")),
            // Without a projection on the streamed side, a partitioning that names the other side's
            // columns would reach the operators above.
            t ->
                broadcast(t.as("a"))
                    .join(t.as("b"), "grp")
                    .groupBy("a.pet")
                    .agg(expr("max(b.pet + b.t + b.hr)")),
            t -> t.as("a").hint("merge").join(t.as("b"), "pet").groupBy("pet").count());
    try {
      for (Dataset<Row> kept :
          List.of(spark.table("visits").localCheckpoint(), spark.table("visits").cache())) {
        for (UnaryOperator<Dataset<Row>> query : queries) {
          assertThat(rows(query.apply(kept))).isEqualTo(rows(query.apply(spark.sql(VISITS))));
        }
        assertThat(plan(kept.groupBy("pet").count())).doesNotContain("Exchange");
      }
    } finally {
      spark.catalog().clearCache();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM $pets p FULL JOIN $visits v ON p.pet = v.pet AND p.parent < v.t",
        "SELECT /*+ SHUFFLE_HASH(v) */ * FROM $pets p JOIN $visits v ON p.pet = v.t AND p.parent = v.pet",
        "SELECT * FROM $pets p JOIN (SELECT pet, rank() OVER (PARTITION BY grp ORDER BY t) FROM $visits) v USING (pet)",
        "SELECT * FROM $pets p JOIN (SELECT a.pet FROM $pets a JOIN $visits b ON a.parent = b.pet) v USING (pet)",
        "SELECT v.pet, count(*) FROM $pets p LEFT JOIN $visits v ON p.pet = v.pet GROUP BY 1",
        "SELECT * FROM $pets p JOIN (SELECT pet FROM $visits UNION ALL SELECT pet FROM $pets) v USING (pet)"
      })
  void aJoinSkipsItsShuffleOnlyIfBothSidesKeepTheirBuckets(String query) {
    SparkSession spark =
        PetStore.open(
            true,
            Map.of(
                "spark.sql.autoBroadcastJoinThreshold",
                "-1",
                "spark.sql.adaptive.enabled",
                "true"));

    assertThat(rows(ours(spark, query))).isEqualTo(plain(query));
  }

  @Test
  void aJoinKeyIsNotComputedForRowsThatAnEarlierJoinRemoves() {
    SparkSession spark = open(true);
    String attributes = Folders.temporary().resolve("attributes").toString();
    spark.sql("SELECT * FROM VALUES (1, '7'), (2, 'red') v(kind, val)").write().parquet(attributes);
    String guarded =
        "parquet.`" + attributes + "` a JOIN (SELECT id kind FROM range(2)) n ON a.kind = n.kind";

    for (String query :
        List.of(
            "SELECT parent FROM " + guarded + " JOIN $pets p ON p.pet = int(val)",
            "SELECT parent FROM (SELECT int(val) k FROM "
                + guarded
                + ") LEFT JOIN $pets ON pet = k",
            "SELECT parent FROM $pets WHERE pet IN (SELECT int(val) FROM " + guarded + ")")) {
      assertThat(rows(ours(spark, query))).isEqualTo(plain(query)).containsExactly("[6]");
    }
  }

  @Test
  @Tag("spark4")
  void aRecursiveQueryMayJoinOnTheKey() {
    assumeFalse(open(false).version().matches("(3|4\\.0)\\..*"), "Recursion came with Spark 4.1");

    assertAsPlainSpark(
        "WITH RECURSIVE up(pet, depth) AS (SELECT 3, 0 UNION ALL SELECT parent, depth + 1"
            + " FROM up JOIN $pets p USING (pet) WHERE depth < 5) SELECT * FROM up");
  }
}
