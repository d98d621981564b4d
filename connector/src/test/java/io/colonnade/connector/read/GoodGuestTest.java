package io.colonnade.connector.read;

import static io.colonnade.connector.read.PetStore.plan;
import static io.colonnade.connector.read.PetStore.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.catalyst.Optimizations;
import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.ColonnadeRule;
import io.colonnade.connector.testing.OtherConnector;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Colonnade changes neither a session's settings nor the plans of other sources. */
class GoodGuestTest {
  private static final String JOIN = "SELECT v FROM crowd JOIN listed ON id = c";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aQueryChangesNeitherSettingsNorAnotherSourcesPlan(boolean extensions) {
    SparkSession spark =
        PetStore.open(
            extensions,
            extensions ? Map.of() : Map.of("spark.sql.sources.v2.bucketing.enabled", "true"));
    OtherConnector.partitioned(spark, "keyed", 7).createOrReplaceTempView("keyed");
    String other = "SELECT /*+ MERGE(a) */ count(*) FROM keyed a JOIN keyed b USING (c) GROUP BY c";
    String before = withoutIds(plan(spark.sql(other)));
    Object settings = spark.conf().getAll();

    assertThat(plan(spark.sql("SELECT percentile(hr, 0.5) FROM readings GROUP BY pet")))
        .doesNotContain("Exchange");

    assertThat((Object) spark.conf().getAll()).isEqualTo(settings);
    assertThat(withoutIds(plan(spark.sql(other)))).isEqualTo(before);
  }

  @Test
  void anotherSourceIsPlannedOnceAndStillPrunesOurTable() {
    SparkSession spark = PetStore.open(true, Map.of("spark.sql.defaultSizeInBytes", "100"));
    AtomicInteger plannings = new AtomicInteger();
    OtherConnector.table(spark, "listed", plannings::incrementAndGet, List.of(3, 5)::iterator)
        .createOrReplaceTempView("listed");

    assertThat(PetStore.metric(spark.sql(JOIN), "crowd", "partitionsRead")).isEqualTo(2);
    assertThat(plannings).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT hr FROM readings JOIN VALUES ('a') v(pet) USING (pet)",
        "SELECT /*+ BROADCAST(named) */ hr FROM readings JOIN named USING (pet)",
        "SELECT pet, max_by(hr, time) FROM readings GROUP BY pet",
        "SELECT pet, to_date(time), sum(steps) FROM readings GROUP BY 1, 2",
        "SELECT lag(hr) OVER (PARTITION BY pet ORDER BY time) FROM readings"
      })
  void withoutPushdownTheExtensionsChangeNoPlan(String query) {
    Map<String, String> off =
        Map.of("spark.colonnade.pushdown", "false", "spark.colonnade.asOf", "2024-01-01");

    assertThat(withoutIds(plan(PetStore.open(true, off).sql(query))))
        .isEqualTo(withoutIds(plan(PetStore.open(false, off).sql(query))));
  }

  @Test
  void aRuleThatThrowsLeavesThePlanAsItWasAndFailsOnlyOurTests() {
    SparkSession spark = PetStore.open(true, Map.of());
    Object unlinked =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {ScannableTable.class},
            (table, method, arguments) -> {
              if (method.getName().equals("equals")) {
                return table == arguments[0];
              }
              throw new NoSuchMethodError(method.getName());
            });
    LogicalPlan plan =
        Trees.replace(
            spark.sql("SELECT * FROM latest JOIN named USING (pet)").queryExecution().analyzed(),
            node -> node instanceof DataSourceV2Relation ? Trees.copy(node, unlinked) : null);

    assertThatThrownBy(() -> new ColonnadeRule().apply(plan))
        .hasRootCauseInstanceOf(NoSuchMethodError.class);
    System.setProperty(Optimizations.STRICT, "false");
    try {
      assertThat(new ColonnadeRule().apply(plan) == plan).isTrue();
    } finally {
      System.setProperty(Optimizations.STRICT, "true");
    }
  }

  @Test
  void aRefusalThatARuleMeetsStillReachesTheUser() {
    SparkSession spark = PetStore.open(true, Map.of("spark.colonnade.allowFiltering", "false"));

    assertThatThrownBy(() -> rows(spark.sql("SELECT sum(steps) FROM readings WHERE hr > 70")))
        .hasMessageContainingAll("on hr needs", "allowFiltering");
  }

  private static String withoutIds(String plan) {
    return plan.replaceAll("(#|plan_id=)\\d+", "");
  }
}
