package io.colonnade.connector.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.oracle.Outcome;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Random queries give the same answer on a node's files, on the node, cached, with pushdown off,
 * and in plain Spark. For a longer run, set {@code colonnade.queries} and {@code colonnade.seed}.
 */
class PushdownPropertyTest {
  private static final long SEED = Long.getLong("colonnade.seed", 1);
  private static final int QUERIES = Integer.getInteger("colonnade.queries", 50);
  private static final String KEYSPACE = "pushdown";
  private static final int WRITES = 150;
  private static final String DIRECT_JOIN = "spark.colonnade.directJoinSetting";
  private static final String SPLIT_COUNT = "spark.colonnade.splitCount";
  private static final List<String> SPLIT_COUNTS = List.of("1", "2", "3", "9");

  /** A small size gives the tables of one query different numbers of buckets. */
  private static final String SPLIT_SIZE = "spark.colonnade.splitSize";

  private static final List<String> SPLIT_SIZES = List.of("1k", "256m");
  private static final List<String> ZONES =
      List.of(
          "UTC",
          "Asia/Kolkata",
          "Asia/Kathmandu",
          "America/New_York",
          "America/St_Johns",
          "Australia/Lord_Howe",
          "America/Sao_Paulo");

  private enum Input {
    TABLE,
    CACHE,
    CHECKPOINT
  }

  private static SparkSession plain;
  private static SparkSession extended;

  @BeforeAll
  static void writeTables() {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace(KEYSPACE);
    Map<String, String> settings = new HashMap<>(Sparks.catalog("files", node.dataDirectory()));
    settings.put("spark.sql.catalog.files.snapshot", KEYSPACE);
    settings.put("spark.sql.catalog.live", Sparks.CATALOG);
    settings.putAll(node.settings());
    extended = Sparks.withExtensions(settings);
    plain = Sparks.newSession(settings);
    Random random = new Random(SEED);
    for (RandomTable table : RandomTable.ALL) {
      node.execute(table.createStatement(KEYSPACE));
      var writes = table.writes(random, table.clustering().isEmpty() ? 8 : WRITES);
      for (int i = 0; i < writes.size(); i++) {
        node.execute(table.insertStatement(KEYSPACE, writes.get(i)));
        if (i == WRITES / 2) {
          node.flush(KEYSPACE, table.name());
        }
      }
      Dataset<Row> rows = plain.sql(table.expectedRows(writes));
      plain
          .createDataFrame(rows.collectAsList(), rows.schema())
          .createOrReplaceTempView("expected_" + table.name());
    }
    node.snapshotKeyspace(KEYSPACE, KEYSPACE);
  }

  @TestFactory
  Stream<DynamicTest> everyWayOfReadingAgreesWithPlainSpark() {
    Random random = new Random(SEED);
    RandomQueries queries = new RandomQueries(random);
    return IntStream.range(0, QUERIES)
        .mapToObj(
            number -> {
              String query = queries.next();
              boolean bySize = random.nextBoolean();
              Map<String, String> settings =
                  Map.of(
                      "spark.sql.session.timeZone",
                      RandomTable.pick(random, ZONES),
                      "spark.sql.ansi.enabled",
                      Boolean.toString(random.nextBoolean()),
                      "spark.sql.sources.v2.bucketing.enabled",
                      Boolean.toString(random.nextInt(4) > 0),
                      "spark.sql.sources.v2.bucketing.pushPartValues.enabled",
                      Boolean.toString(random.nextBoolean()),
                      "spark.sql.autoBroadcastJoinThreshold",
                      random.nextBoolean() ? "-1" : "10m",
                      "spark.sql.adaptive.enabled",
                      Boolean.toString(random.nextBoolean()),
                      bySize ? SPLIT_SIZE : SPLIT_COUNT,
                      RandomTable.pick(random, bySize ? SPLIT_SIZES : SPLIT_COUNTS));
              Input input =
                  number % 5 < 4 ? Input.TABLE : number % 3 == 0 ? Input.CHECKPOINT : Input.CACHE;
              return DynamicTest.dynamicTest(
                  "query " + number, () -> check(query, settings, input, number % 2 == 0));
            });
  }

  @TestFactory
  @Tag("gate")
  Stream<DynamicTest> lookupJoinsAgreeWithPlainSpark() {
    Random random = new Random(SEED);
    RandomLookups joins = new RandomLookups(random);
    return IntStream.range(0, QUERIES)
        .mapToObj(
            number -> {
              String query = joins.next();
              Map<String, String> settings =
                  Map.of(
                      "spark.sql.ansi.enabled",
                      Boolean.toString(random.nextBoolean()),
                      "spark.sql.autoBroadcastJoinThreshold",
                      random.nextBoolean() ? "-1" : "10m",
                      "spark.sql.adaptive.enabled",
                      Boolean.toString(random.nextBoolean()),
                      DIRECT_JOIN,
                      RandomTable.pick(random, List.of("on", "on", "auto")));
              return DynamicTest.dynamicTest("join " + number, () -> checkJoin(query, settings));
            });
  }

  private static void checkJoin(String query, Map<String, String> settings) {
    settings.forEach(plain.conf()::set);
    settings.forEach(extended.conf()::set);
    try {
      Outcome expected = answer(plain, query.replace("$.", "expected_"));
      for (String catalog : List.of("files", "live")) {
        assertThat(answer(extended, catalog, query, Input.TABLE))
            .as("%s, seed %d, %s: %s", catalog, SEED, settings, query)
            .isEqualTo(expected);
      }
    } finally {
      extended.conf().unset(DIRECT_JOIN);
    }
  }

  private static void check(String query, Map<String, String> settings, Input input, boolean even) {
    for (SparkSession session : List.of(plain, extended)) {
      session.conf().unset(SPLIT_COUNT);
      session.conf().unset(SPLIT_SIZE);
      settings.forEach(session.conf()::set);
    }
    Outcome expected =
        answer(plain, query.replace("$.", "expected_").replace("$bucket", "date_trunc"));
    String what = "seed %d, %s, %s: %s".formatted(SEED, settings, input, query);
    assertThat(answer(extended, "files", query, input))
        .as("files, extended, %s", what)
        .isEqualTo(expected);
    assertThat(answer(plain, "files", query, input)).as("files, %s", what).isEqualTo(expected);
    assertThat(answer(even ? plain : extended, "live", query, input))
        .as("cluster, %s", what)
        .isEqualTo(expected);
    SparkSession off = even ? extended : plain;
    off.conf().set("spark.colonnade.pushdown", "false");
    try {
      assertThat(answer(off, "files", query, Input.TABLE))
          .as("pushdown off, %s", what)
          .isEqualTo(expected);
    } finally {
      off.conf().unset("spark.colonnade.pushdown");
    }
  }

  private static Outcome answer(SparkSession session, String catalog, String query, Input input) {
    SparkSession.setActiveSession(session);
    String keyspace = catalog + "." + KEYSPACE + ".";
    try {
      for (RandomTable table : RandomTable.ALL) {
        if (input != Input.TABLE && query.contains("$." + table.name())) {
          Dataset<Row> rows = session.table(keyspace + table.name());
          (input == Input.CACHE ? rows.cache() : rows.localCheckpoint(false))
              .createOrReplaceTempView("cached_" + table.name());
        }
      }
      return answer(
          session,
          query
              .replace("$.", input == Input.TABLE ? keyspace : "cached_")
              .replace("$bucket", catalog + ".time_bucket"));
    } finally {
      session.catalog().clearCache();
    }
  }

  private static Outcome answer(SparkSession session, String query) {
    SparkSession.setActiveSession(session);
    try {
      return Outcome.of(session.sql(query));
    } catch (Exception e) {
      if (String.valueOf(e.getMessage()).contains("ARITHMETIC_OVERFLOW")) {
        return new Outcome(List.of(), List.of("overflow"), List.of());
      }
      throw new AssertionError(query, e);
    }
  }
}
