package io.colonnade.connector.read;

import static io.colonnade.connector.read.PetStore.plan;
import static io.colonnade.connector.read.PetStore.rows;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Which queries need an exchange or a sort. */
class PlanShapeTest {
  private static final String BUCKETING = "spark.sql.sources.v2.bucketing.enabled";
  private static final String NO_BROADCAST = "spark.sql.autoBroadcastJoinThreshold";
  private static final Pattern ROW =
      Pattern.compile("\\| `(SELECT .*)` \\| (.*) \\| (.*) \\| (.*) \\|");
  private static final Pattern SORT = Pattern.compile("\\bSort \\[");

  private final SparkSession unbucketed =
      PetStore.open(false, Map.of(BUCKETING, "false", NO_BROADCAST, "-1"));
  private final SparkSession bucketed =
      PetStore.open(false, Map.of(BUCKETING, "true", NO_BROADCAST, "-1"));
  private final SparkSession extended = PetStore.open(true, Map.of(NO_BROADCAST, "-1"));

  static Stream<Arguments> manual() throws IOException {
    return Files.readAllLines(Path.of(System.getProperty("colonnade.root"), "docs", "pushdown.md"))
        .stream()
        .map(ROW::matcher)
        .filter(Matcher::matches)
        .map(row -> Arguments.of(row.group(1), row.group(2), row.group(3), row.group(4)));
  }

  @ParameterizedTest
  @MethodSource("manual")
  void shufflesAndSortsAreThoseThatTheManualLists(
      String query, String without, String with, String withExtensions) {
    assertThat(shape(unbucketed.sql(query))).as(plan(unbucketed.sql(query))).isEqualTo(without);
    assertThat(shape(bucketed.sql(query))).as(plan(bucketed.sql(query))).isEqualTo(with);
    assertThat(shape(extended.sql(query))).as(plan(extended.sql(query))).isEqualTo(withExtensions);
  }

  @Test
  void aFormatReadIsBucketedToo() {
    SparkSession.setActiveSession(extended);
    Dataset<Row> readings =
        extended.read().format("colonnade").load(PetStore.ROOT.resolve("p/readings").toString());

    assertThat(shape(readings.select(expr("sum(hr) OVER (PARTITION BY pet ORDER BY time)"))))
        .isEqualTo("none");
  }

  @Test
  void aUuidKeyAndATextKeyAreNotTakenAsPartitionedAlike() {
    SparkSession.setActiveSession(extended);

    assertThat(rows(extended.sql("SELECT count(*) FROM latest l JOIN named n ON l.pet = n.pet")))
        .containsExactly("[" + PetStore.PETS + "]");
  }

  @Test
  void theExtensionsLeaveAUsersChoiceAlone() {
    SparkSession spark = PetStore.open(true, Map.of(BUCKETING, "false"));

    assertThat(
            shape(spark.sql("SELECT sum(hr) OVER (PARTITION BY pet ORDER BY time) FROM readings")))
        .isEqualTo("both");
  }

  @Test
  void aJoinWithAnotherSourceLosesNoRowsIfSparkMayShuffleOneSideOnly() {
    SparkSession spark =
        PetStore.open(
            true,
            Map.of(NO_BROADCAST, "-1", "spark.sql.sources.v2.bucketing.shuffle.enabled", "true"));

    assertThat(
            rows(
                spark.sql(
                    "SELECT count(*) FROM latest JOIN (SELECT "
                        + PetStore.PET
                        + " pet FROM range(30)) USING (pet)")))
        .containsExactly("[30]");
  }

  private static String shape(Dataset<Row> query) {
    String plan = plan(query);
    boolean sorts = SORT.matcher(plan).find();
    return plan.contains("Exchange") ? (sorts ? "both" : "exchange") : sorts ? "sort" : "none";
  }
}
