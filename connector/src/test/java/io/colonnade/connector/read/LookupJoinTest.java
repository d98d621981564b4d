package io.colonnade.connector.read;

import static io.colonnade.connector.read.PetStore.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.LookupScanExec;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.Folders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Which joins look up their keys, and what they read. The answers are those of Spark's own join.
 */
class LookupJoinTest {
  private static final String BROADCASTS = "spark.sql.autoBroadcastJoinThreshold";
  private static final String DIRECT_JOIN = "spark.colonnade.directJoinSetting";
  private static final int SCANNED = -1;

  private final SparkSession spark = PetStore.open(true, Map.of(BROADCASTS, "1k"));

  /** The lists' ids are longs. They run from -2, and the first two match nothing. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT * FROM range(-2, 200) LEFT JOIN crowd USING (id)                                 | 200
          SELECT * FROM range(-2, 200) ANTI JOIN crowd USING (id)                                 | 200
          SELECT * FROM crowd WHERE id IN (SELECT id div 3 FROM range(900))                       | 300
          SELECT * FROM range(-2, 9) l LEFT JOIN (SELECT id, nvl(v, 1) w FROM crowd WHERE v % 2 = 0) c ON l.id = c.id AND w > 2 | 9
          SELECT * FROM range(-2, 3) l SEMI JOIN readings ON pet = $PET AND l.id >= 0             | 3
          SELECT * FROM range(-2, 3) l JOIN sensors ON site = string(id) AND shard = id           | 150
          SELECT * FROM range(9) LEFT JOIN readings ON pet = $PET AND time = timestamp_seconds(1704067200 + 30 * id) | 5
          SELECT * FROM range(4000) LEFT JOIN crowd USING (id)                                    | -1
          SELECT /*+ MERGE(l) */ * FROM range(9) l LEFT JOIN crowd USING (id)                     | -1
          SELECT * FROM range(9) l LEFT JOIN crowd c ON l.id <=> c.id                             | -1
          """)
  void aShortListReadsOnlyItsRows(String query, long found) {
    assertReads(query.replace("$PET", PetStore.PET), found);
  }

  /** Spark's estimate of a filtered list is the size of all of it. */
  @ParameterizedTest
  @CsvSource({"LEFT, 200, 200", "INNER, 200, 200", "LEFT, 5000, -1", "INNER, 5000, -1"})
  void anAdaptivePlanChoosesByTheTrueSizeOfTheList(String type, int keys, long found) {
    spark.conf().set("spark.sql.adaptive.enabled", true);
    assertReads(
        "SELECT count(*), sum(v) FROM (SELECT int(id) id FROM range(50000) WHERE id < %d) %s JOIN crowd USING (id)"
            .formatted(keys, type),
        found);
  }

  /** The two ranges have unlike numbers of partitions, until Spark adds their shuffles. */
  @ParameterizedTest
  @ValueSource(strings = {"a.id = b.id", "a.id + 1 = b.id + 1"})
  void aListMayBeAJoinThatStillLacksItsShuffles(String on) {
    spark.conf().set("spark.sql.adaptive.enabled", true);
    spark.conf().set(BROADCASTS, -1);
    assertReads(
        "SELECT count(*), sum(v) FROM (SELECT a.id FROM range(0, 9000, 1, 2) a JOIN range(0, 9000, 1, 3) b ON %s) JOIN crowd USING (id)"
            .formatted(on),
        SCANNED);
  }

  @Test
  @Tag("gate")
  void repeatsAndSubqueriesHoldAcrossChunks() {
    spark.conf().set(DIRECT_JOIN, "on");
    String list = "(SELECT id % 7000 id FROM range(21000))";
    assertReads("SELECT count(*), sum(v) FROM crowd SEMI JOIN " + list + " USING (id)", 7_000);
    assertReads(
        "SELECT count(*), sum(v) FROM range(30000) LEFT JOIN"
            + " (SELECT * FROM crowd WHERE v > (SELECT max(id) FROM range(9))) USING (id)",
        PetStore.CROWD);
  }

  @Test
  void theSettingsDecideInPlaceOfTheSizes() {
    String query = "SELECT count(v) FROM range(4000) LEFT JOIN crowd USING (id)";
    spark.conf().set("spark.colonnade.directJoinSizeRatio", "0.9");
    assertReads(query, 4_000);
    spark.conf().set(DIRECT_JOIN, "off");
    assertReads(query, SCANNED);
    spark.conf().set("spark.colonnade.directJoinSizeRatio", "most");
    assertThatThrownBy(() -> rows(spark.sql(query)))
        .hasMessageContaining("directJoinSizeRatio is 'most'");
  }

  @Test
  @Tag("gate")
  void aStreamLooksUpEachBatchAndStillCountsItsInput() throws Exception {
    Path keys = Folders.temporary().resolve("keys");
    spark.sql("SELECT int(id) id FROM range(-1, 3)").write().json(keys.toString());
    StreamingQuery stream =
        spark
            .readStream()
            .schema("id int")
            .json(keys.toString())
            .join(spark.table("crowd"), "id", "left")
            .writeStream()
            .format("memory")
            .queryName("looked_up")
            .start();
    try {
      stream.processAllAvailable();
      assertThat(rows(spark.table("looked_up")))
          .containsExactly("[-1,null]", "[0,0]", "[1,1]", "[2,2]");
      assertThat(stream.recentProgress()[0].numInputRows()).isEqualTo(4);
      assertThat(
              (String) Trees.call(Trees.call(stream, "streamingQuery"), "explainInternal", false))
          .contains("LookupJoin")
          .doesNotContain("BatchScan");
    } finally {
      stream.stop();
    }
  }

  @Test
  @Tag("gate")
  void anOverwriteKnowsWhatAnRddLookedUp() {
    SparkSession own = Sparks.withExtensions(Sparks.catalog("wc", Folders.temporary()));
    own.conf().set(DIRECT_JOIN, "on");
    own.sql("CREATE NAMESPACE wc.p");
    PetStore.create(own, "t", "id int PRIMARY KEY, v int", "VALUES (1, 1)");
    Dataset<Row> joined = own.sql("SELECT int(id), v FROM range(3) LEFT JOIN wc.p.t USING (id)");
    assertThat(PetStore.plan(joined)).contains("LookupJoin");
    own.createDataFrame(joined.rdd(), joined.schema()).createOrReplaceTempView("looked_up");
    own.sql("INSERT INTO wc.p.t VALUES (2, 2)");

    assertThat(rows(own.table("looked_up"))).containsExactly("[0,null]", "[1,1]", "[2,null]");
    assertThatThrownBy(() -> own.sql("INSERT OVERWRITE wc.p.t SELECT * FROM looked_up"))
        .hasMessageContaining("changed");
    assertThat(rows(own.table("wc.p.t"))).containsExactly("[1,1]", "[2,2]");
  }

  private void assertReads(String query, long found) {
    List<String> expected =
        rows(PetStore.open(false, Map.of("spark.colonnade.pushdown", "false")).sql(query));
    SparkSession.setActiveSession(spark);
    Dataset<Row> joined = spark.sql(query);
    assertThat(rows(joined)).isEqualTo(expected);
    SparkPlan plan = joined.queryExecution().executedPlan();
    assertThat(lookedUp(plan))
        .as(plan.toString())
        .isEqualTo(found == SCANNED ? List.of() : List.of(found));
    assertThat(plan.toString().split("Initial Plan", -1)[0]).doesNotContain("RoundRobin");
  }

  /** The rows that each lookup of a plan found. */
  private static List<Long> lookedUp(SparkPlan plan) {
    List<Long> found = new ArrayList<>();
    for (SparkPlan node : Trees.find(plan, SparkPlan.class)) {
      if (node instanceof AdaptiveSparkPlanExec adaptive) {
        found.addAll(lookedUp(adaptive.executedPlan()));
      } else if (node instanceof QueryStageExec stage) {
        found.addAll(lookedUp(stage.plan()));
      } else if (node instanceof LookupScanExec) {
        found.add(node.longMetric("numOutputRows").value());
      }
    }
    return found;
  }
}
