package io.colonnade.connector.read;

import static io.colonnade.connector.read.PetStore.PETS;
import static io.colonnade.connector.read.PetStore.READINGS;
import static io.colonnade.connector.read.PetStore.pet;
import static io.colonnade.connector.read.PetStore.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.testing.OtherConnector;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins lose no rows under the settings for other sources' buckets that Spark has from 4.1. */
class BucketedJoinTest {
  private static SparkSession open(boolean extensions) {
    return PetStore.open(
        extensions,
        Map.of(
            "spark.sql.sources.v2.bucketing.enabled", "true",
            "spark.sql.sources.v2.bucketing.pushPartValues.enabled", "true",
            "spark.sql.autoBroadcastJoinThreshold", "-1"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBroadcastTableMayHaveMoreBucketsThanTheJoinAboveIt(boolean extensions) {
    SparkSession spark = open(extensions);
    spark.read().option("splitCount", 9).table("named").createOrReplaceTempView("fine");
    String names = "(SELECT /*+ BROADCAST(n) */ l.pet, age FROM latest l JOIN fine n USING (pet))";
    assertThat(rows(spark.sql("SELECT age FROM readings JOIN " + names + " USING (pet)")))
        .hasSize(PETS * READINGS);
    assertThat(rows(spark.sql("SELECT age FROM " + names + " JOIN readings USING (pet)")))
        .hasSize(PETS * READINGS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBroadcastTableMayHaveOtherKeysThanTheJoinAboveIt(boolean extensions) {
    String query =
        "SELECT r.hr, l.pet, other FROM readings r JOIN (SELECT /*+ BROADCAST(n) */ l.pet, n.pet other"
            + " FROM latest l JOIN named n ON n.age < l.hr) l USING (pet) WHERE pet IN (%s, %s)";
    SparkSession spark = open(extensions);
    for (int other = 1; other < 4; other++) {
      assertThat(rows(spark.sql(query.formatted(pet(0), pet(other))))).hasSize(2 * READINGS * PETS);
    }
    assertThat(rows(spark.sql(query.formatted(pet(0), pet(0))))).hasSize(READINGS * PETS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBroadcastTableMayHaveMoreBucketsThanACachedOrCheckpointedSide(boolean extensions) {
    SparkSession spark = open(extensions);
    spark.read().option("splitCount", 9).table("named").createOrReplaceTempView("fine");
    String query =
        "SELECT age FROM readings JOIN"
            + " (SELECT /*+ BROADCAST(n) */ l.pet, age FROM kept l JOIN fine n USING (pet))"
            + " USING (pet)";
    Dataset<Row> latest = spark.sql("SELECT pet FROM latest");
    try {
      for (Dataset<Row> kept : List.of(latest.localCheckpoint(), latest.cache())) {
        kept.createOrReplaceTempView("kept");
        assertThat(rows(spark.sql(query)).size()).isEqualTo(PETS * READINGS);
      }
    } finally {
      spark.catalog().clearCache();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableMayBeBroadcastBelowAnotherSourcesPartitionedJoin(boolean extensions) {
    SparkSession spark = open(extensions);
    OtherConnector.partitioned(spark, "a", 77).createOrReplaceTempView("a");
    OtherConnector.partitioned(spark, "b", 77).createOrReplaceTempView("b");
    Dataset<Row> query =
        spark.sql(
            "SELECT v FROM a JOIN"
                + " (SELECT /*+ BROADCAST(crowd) */ c, v FROM b JOIN crowd ON id = c) USING (c)");

    assertThat(PetStore.plan(query)).contains("SortMergeJoin").doesNotContain("hashpartitioning");
    assertThat(rows(query)).containsExactly("[77]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cachedLookupsAreJoinedBucketByBucket(boolean extensions) {
    SparkSession spark = open(extensions);
    spark.conf().set("spark.colonnade.splitCount", "16");
    String lookup = "SELECT pet, hr FROM latest WHERE pet IN (%s, %s)";
    try {
      for (int shared = 2; shared < 5; shared++) {
        Dataset<Row> left = spark.sql(lookup.formatted(pet(0), pet(shared))).cache();
        Dataset<Row> right = spark.sql(lookup.formatted(pet(1), pet(shared))).cache();
        if (extensions) {
          assertThat(PetStore.plan(left.join(right, "pet"))).doesNotContain("Exchange");
        }
        assertThat(rows(left.join(right, "pet"))).hasSize(1);
        assertThat(rows(left.join(spark.table("newest_first"), "pet"))).hasSize(2 * READINGS);
      }
    } finally {
      spark.catalog().clearCache();
    }
  }
}
