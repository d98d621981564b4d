package io.colonnade.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading a cluster through Spark, beyond what all back ends share. */
class ClusterReadTest {
  private static final String PETS = "live.reads.pets";
  private static final String SOURCE =
      "SELECT int(id) k, int(id % 7) age, 'b' || id % 5 breed FROM range(2000)";

  private static CassandraNode node;
  private static Map<String, String> settings;
  private SparkSession spark;

  @BeforeAll
  static void createTable() {
    node = CassandraNode.shared();
    settings = new HashMap<>(node.settings());
    settings.put("spark.sql.catalog.live", Sparks.CATALOG);
    node.createKeyspace("reads");
    node.execute("CREATE TABLE reads.pets (k int PRIMARY KEY, age int, breed text)");
    node.execute("CREATE INDEX ON reads.pets (breed)");
    node.execute("CREATE INDEX ON reads.pets (age) USING 'sai'");
    node.execute(
        "CREATE MATERIALIZED VIEW reads.by_age AS SELECT * FROM reads.pets"
            + " WHERE age IS NOT NULL AND k IS NOT NULL PRIMARY KEY (age, k)");
    Sparks.newSession(settings).sql("INSERT INTO " + PETS + " " + SOURCE);
  }

  @BeforeEach
  void openSession() {
    spark = Sparks.newSession(settings);
  }

  @Test
  void aThousandKeysAreLookedUpByManyTasks() {
    String keys = IntStream.range(0, 997).mapToObj(Integer::toString).collect(joining(","));
    for (SparkSession session : List.of(spark, Sparks.withExtensions(settings))) {
      SparkSession.setActiveSession(session);
      Dataset<Row> found =
          session.table(PETS).where("k IN (" + keys + ") OR k = 1500 OR k = 1501 OR k = -1");

      assertThat(found.queryExecution().executedPlan().toString()).contains("keys: 1000");
      assertThat(found.rdd().getNumPartitions()).isGreaterThan(1);
      assertThat(found.count()).isEqualTo(999);
    }
  }

  @Test
  void aJoinReadsOnlyItsKeys() {
    node.execute("CREATE TABLE reads.fees (k int PRIMARY KEY, fee varint)");
    // Reading this row is an error, since Spark has no type for its value.
    node.execute("INSERT INTO reads.fees (k, fee) VALUES (-1, 1%s)".formatted("0".repeat(40)));
    spark.sql("INSERT INTO live.reads.fees SELECT id, 2 FROM range(600)");
    String sum = "SELECT sum(fee) FROM live.reads.fees";
    SparkSession session = Sparks.withExtensions(settings);

    assertThat(Rows.of(session.sql(sum + " JOIN (SELECT int(id) k FROM range(500)) USING (k)")))
        .containsExactly("1000");
    assertThatThrownBy(() -> session.sql(sum).first()).hasMessageContaining("k = -1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "breed = 'b3'",
        "age = 2 AND breed = 'b3'",
        "age = 2 OR breed = 'b3'",
        "age = 2 AND k < 100",
        "age > 4 AND k IN (5, 6, 7)",
        "breed = '' OR breed = 'B3' OR k = 0"
      })
  void indexesAndViewsGiveSparksAnswer(String filter) {
    List<String> expected = Rows.of(spark.sql(SOURCE).where(filter));

    for (String table : List.of(PETS, "live.reads.by_age")) {
      assertThat(Rows.of(spark.table(table).where(filter).select("k", "age", "breed")))
          .isNotEmpty()
          .isEqualTo(expected);
    }
  }

  @Test
  void aDataFrameThatOutlivesItsDefinitionSaysSo() {
    node.execute("CREATE TABLE reads.kept (k int PRIMARY KEY, a int, b int)");
    node.execute("INSERT INTO reads.kept (k, a, b) VALUES (1, 2, 3)");
    Dataset<Row> kept = spark.table("live.reads.kept");

    node.execute("ALTER TABLE reads.kept DROP b");
    assertThatThrownBy(() -> Rows.of(kept.select("k", "b")))
        .hasMessageContainingAll("reads.kept", "has changed", "column b", "load it again");
    assertThat(Rows.of(kept.select("k", "a"))).containsExactly("1|2");

    node.execute("DROP TABLE reads.kept");
    node.execute("CREATE TABLE reads.kept (k int PRIMARY KEY, a float)");
    assertThatThrownBy(() -> Rows.of(kept.select("a")))
        .hasMessageContainingAll("has changed", "load it again");
  }

  /** Each task by itself would stay within these limits in half the time. */
  @Test
  void aRateLimitHoldsForTheWholeJob() {
    node.execute("CREATE TABLE reads.slow (k int PRIMARY KEY, v blob)");
    long start = System.nanoTime();
    spark
        .range(0, 16, 1, 2)
        .selectExpr("int(id) k", "binary(repeat('x', 65536)) v")
        .write()
        .option("spark.cassandra.output.throughputMBPerSec", 1)
        .insertInto("live.reads.slow");
    long written = System.nanoTime();
    long rows =
        spark
            .read()
            .option("spark.cassandra.input.readsPerSec", 10)
            .option("splitCount", 10)
            .table("live.reads.slow")
            .count();

    assertThat(rows).isEqualTo(16);
    assertThat(Duration.ofNanos(written - start)).isGreaterThan(Duration.ofSeconds(1));
    assertThat(Duration.ofNanos(System.nanoTime() - written)).isGreaterThan(Duration.ofSeconds(1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"cluster.md", "coming-from-scc.md"})
  void theManualsExampleRuns(String page) throws IOException {
    String text = Files.readString(Path.of(System.getProperty("colonnade.root"), "docs", page));
    MatchResult example =
        Pattern.compile("(?s)```sql\n(.*?);\n```\n```text\n(.*?)```")
            .matcher(text)
            .results()
            .findFirst()
            .orElseThrow();
    Dataset<Row> result = spark.emptyDataFrame();
    for (String statement : example.group(1).split(";\n", -1)) {
      result = spark.sql(statement);
    }

    assertThat(Rows.inOrder(result)).containsExactly(example.group(2).strip().replace(" | ", "|"));
  }
}
