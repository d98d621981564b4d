package io.colonnade.connector.read;

import static io.colonnade.connector.read.PetStore.plan;
import static io.colonnade.connector.read.PetStore.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Windows and aggregates that use the stored order give the same bits as Spark's own operators do
 * on the same rows. For a longer run, set {@code colonnade.queries} and {@code colonnade.seed}.
 */
class SeriesTest {
  private static final long SEED = Long.getLong("colonnade.seed", 1);
  private static final int QUERIES = Integer.getInteger("colonnade.queries", 4);

  /**
   * One pet with several batches of rows, and many with a few. Times are uneven, and pass the night
   * when New York's and St John's clocks went back.
   */
  private static final String ROWS =
      """
      SELECT concat('pet ', if(id < 4500, 0, int(sqrt(id - 4500)))) pet,
        timestamp_seconds(1162000000 + id * 40 + pmod(hash(id), 35)) time,
        int(id div 7) n,
        if(pmod(hash(id, 1), 5) = 0 OR id % 300 < 20, NULL, pmod(hash(id, 2), 40) - 5) i,
        if(id % 11 = 0, NULL, if(id % 500 < 3, 4000000000000000000, xxhash64(id) % 1000)) l,
        CASE pmod(hash(id, 3), 90) WHEN 0 THEN double('NaN') WHEN 1 THEN double('-Inf')
          WHEN 2 THEN 1e200 WHEN 3 THEN NULL ELSE hash(id, 4) / 7d END odd,
        if(id % 13 = 0, NULL, hash(id, 5) / 3e5) d, float(hash(id, 6) / 1e4) f,
        if(id % 4 = 0, NULL, string(hash(id, 7))) t, id % 3 = 0 b,
        if(id % 5 = 0, NULL, array(string(id), 'x')) a,
        CAST(hash(id, 8) / 100 AS decimal(38, 18)) m, int(id % 2) shard
      FROM range(0, 5000, 1, 1)
      """;

  private static final String COLUMNS =
      "pet text, time timestamp, n int, i int, l bigint, odd double, d double, f float, t text,"
          + " b boolean, a frozen<list<text>>, m decimal, shard int, PRIMARY KEY ";

  private static final List<String> NUMBERS = List.of("i", "i", "l", "odd", "d", "f", "i * 2");
  private static final List<String> VALUES = List.of("i", "odd", "t", "b", "a", "m", "time", "pet");

  private static SparkSession spark;

  private final Random random = new Random(SEED);

  @BeforeAll
  static void writeTables() {
    spark = PetStore.open(true, Map.of("spark.sql.session.timeZone", "America/New_York"));
    PetStore.create(spark, "rising", COLUMNS + "(pet, time)", ROWS);
    PetStore.create(spark, "nested", COLUMNS + "((pet, shard), n, time)", ROWS);
    String falling = "CREATE TABLE t (%s(pet, time)) WITH CLUSTERING ORDER BY (time DESC)";
    PetStore.create(spark, "falling", falling.formatted(COLUMNS), ROWS);
    spark.sql(ROWS).localCheckpoint().createOrReplaceTempView("plain");
  }

  @TestFactory
  Stream<DynamicTest> randomWindowsAgreeWithSpark() {
    return IntStream.range(0, QUERIES).mapToObj(number -> randomWindow());
  }

  private DynamicTest randomWindow() {
    String table = pick("rising", "rising", "falling", "nested");
    boolean nested = table.equals("nested");
    String groups =
        nested ? pick("shard, pet", "pet, shard, n") : pick("pet", "pet", "pet, to_date(time)");
    String direction = pick("", "", " DESC");
    String by = nested ? "n" : pick("time", "time", "unix_seconds(time)");
    // Rows tie in n, so that only frames which treat them alike give one answer.
    boolean ties = nested && random.nextBoolean();
    String order = by + direction + (nested && !ties ? ", time" + direction : "");
    List<String> calls = new ArrayList<>();
    for (int i = random.nextInt(5); i >= 0; i--) {
      String frame = frame(ties || (!nested && random.nextBoolean()), by.equals("time"));
      String call =
          ties
              ? pick("count(t)", "sum(i)", "avg(i)", "min(odd)", "max(t)", "rank()", "median(i)")
              : random.nextInt(4) == 0 ? offset() : aggregate();
      boolean framed = !call.matches("(lag|lead|rank|dense_rank|row_number).*");
      call = call.replace("median(i)", "percentile(i, 0.5)");
      calls.add(
          "%s OVER (PARTITION BY %s ORDER BY %s %s)"
              .formatted(call, groups, order, framed ? frame : ""));
    }
    // Spark takes time in the square of a partition's size for some of these frames.
    String all = String.join(", ", calls);
    boolean slow = all.contains("UNBOUNDED FOLLOWING") || all.contains("percentile");
    String query =
        "SELECT pet, time, %s, %s FROM $ WHERE %s"
            .formatted(pick("i", "t", "a, m"), all, slow ? "n > 580" : pick("true", "i > 0"));
    String ansi = pick("true", "false");
    return DynamicTest.dynamicTest(
        "seed %d, ANSI %s, %s: %s".formatted(SEED, ansi, table, query),
        () -> {
          spark.conf().set("spark.sql.ansi.enabled", ansi);
          check(query, table);
        });
  }

  private String offset() {
    String value = pick(VALUES);
    return random.nextInt(4) == 0
        ? pick("row_number()", "rank()", "dense_rank()", "lag(i + 1, 2, n)", "lead(t, 1, 'none')")
        : "%s(%s, %s)"
            .formatted(pick("lag", "lead"), value, pick("1", "1", "0", "-2", "70", "1500"));
  }

  private String aggregate() {
    return switch (random.nextInt(7)) {
      case 0, 1, 2 -> pick("sum", "avg", "avg", "try_sum", "stddev") + "(" + pick(NUMBERS) + ")";
      case 3 -> pick("min", "max", "count") + "(" + pick(VALUES) + ")";
      case 4 -> pick("first", "last") + "(" + pick(VALUES) + pick(")", ", true)", ", true)");
      case 5 -> "percentile(" + pick(NUMBERS) + pick(", 0.3)", ", array(0, 0.77, 1))");
      default -> pick("count(*)", "sum(m)", "max_by(t, d)", "bool_or(b)", "min(i)");
    };
  }

  private String frame(boolean range, boolean byTime) {
    List<String> sizes =
        !range
            ? List.of("1", "2", "11", "70")
            : byTime
                ? List.of("INTERVAL 1 MINUTE", "INTERVAL 10 MINUTES", "INTERVAL 60 MINUTES")
                : List.of("1", "3", "50");
    List<String> ends = new ArrayList<>(List.of("UNBOUNDED PRECEDING", "CURRENT ROW"));
    sizes.forEach(size -> ends.add(1, size + " PRECEDING"));
    sizes.forEach(size -> ends.add(size + " FOLLOWING"));
    ends.add("UNBOUNDED FOLLOWING");
    int last = ends.size() - 1;
    int from = random.nextInt(4) == 0 ? 0 : random.nextInt(last);
    int to = pick(List.of(last / 2, last, random.nextInt(last + 1), random.nextInt(last + 1)));
    to = Math.max(Math.max(1, from), to);
    return "%s BETWEEN %s AND %s".formatted(range ? "RANGE" : "ROWS", ends.get(from), ends.get(to));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT pet, median(i), percentile(d, array(0.1, 0.999)), percentile(odd, 0.95), percentile(l, 0.37),"
            + " percentile(f, 0.2) FILTER (WHERE b), count(*) FROM $ GROUP BY pet",
        // A mean over time.
        "SELECT pet, to_date(time), sum(d * held) / sum(held), stddev(odd), max(t), last(a), count(i) FILTER (WHERE b)"
            + " FROM (SELECT *, unix_millis(lead(time) OVER w) - unix_millis(time) held FROM $ WINDOW w AS (#)) GROUP BY 1, 2",
        // Runs above a limit.
        "SELECT pet, min(time), max(time), first(high), avg(d) FROM (SELECT *, sum(CASE WHEN high = was THEN 0 ELSE 1 END) OVER w run"
            + " FROM (SELECT *, i > 9 high, lag(i > 9) OVER w was FROM $ WINDOW w AS (#)) WINDOW w AS (#)) GROUP BY pet, run",
        // Gap filling.
        "SELECT pet, tick, last(i, true) OVER w, first(i, true) OVER (# ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)"
            + " FROM (SELECT *, time tick FROM $ WHERE n > 580) WINDOW w AS (#)"
      })
  void seriesTakeOnePass(String query) {
    spark.conf().set("spark.sql.ansi.enabled", "true");
    check(query, "rising");
  }

  @Tag("gate")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT pet, day, p - lag(p) OVER (PARTITION BY pet ORDER BY day) FROM (SELECT pet, to_date(minute) day, percentile(mean, 0.1) p"
            + " FROM (SELECT pet, date_trunc('minute', time) minute, avg(i) mean FROM $ GROUP BY 1, 2) GROUP BY 1, 2)",
        "SELECT pet, window, median(i) FROM $ GROUP BY pet, window(time, '7 minutes')",
        "SELECT pet, max(i) - min(n) FROM $ GROUP BY pet, unix_timestamp(time) div 300",
        "SELECT pet, time, i > percentile(i, 0.5) OVER (PARTITION BY pet) FROM $",
        "SELECT time, avg(i) OVER (ORDER BY time ROWS 11 PRECEDING) FROM $ WHERE pet = 'pet 0'",
        "SELECT pet, count(*) OVER (# RANGE INTERVAL 1 DAY PRECEDING), sum(i) OVER (# RANGE INTERVAL 1 MONTH PRECEDING) FROM $ WHERE i > 28",
        "SELECT pet, count(*) OVER (PARTITION BY pet ORDER BY to_date(time) RANGE 1 PRECEDING) FROM $",
        "SELECT * FROM (SELECT pet, time, rank() OVER (#) r FROM $ WHERE i > 3) WHERE r < 3",
        "SELECT pet, count(*), max(tick) FROM (SELECT pet, explode(sequence(time, next, INTERVAL 30 SECONDS)) tick"
            + " FROM (SELECT *, lead(time, 1, time) OVER (#) next FROM $)) GROUP BY pet",
        // A partition of 45 MB goes to disk.
        "SELECT pet, time, hash(big), top, hash(far) FROM (SELECT *, max(i) OVER (PARTITION BY pet) top, lead(big, 4000) OVER (#) far"
            + " FROM (SELECT *, repeat(string(n), 3500) big FROM $))"
      })
  void otherShapesTakeOnePassInEitherOrder(String query) {
    check(query, "rising");
    check(query, "falling");
  }

  @Tag("gate")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT pet, b, median(i) FROM $ GROUP BY 1, 2",
        "SELECT pet, count(*) FROM (SELECT *, sum(i) OVER (#) total FROM $) GROUP BY pet, total",
        "SELECT pet, count(*) FROM (SELECT *, count(*) OVER (PARTITION BY pet, to_date(time) ORDER BY time) k FROM $) GROUP BY pet, k",
        "SELECT pet, to_date(time), median(i) FROM $ GROUP BY 1, 2",
        "SELECT pet, sum(m), median(i) FROM $ GROUP BY pet"
      })
  void groupsThatMayComeBackStayWithSpark(String query) {
    spark.conf().set("spark.sql.session.timeZone", "America/St_Johns");
    try {
      assertThat(plan(on(query, "rising"))).doesNotContain("SeriesAggregate");
      assertThat(answer(query, "rising")).isEqualTo(answer(query, "plain"));
    } finally {
      spark.conf().set("spark.sql.session.timeZone", "America/New_York");
    }
  }

  @Test
  @Tag("gate")
  void theOperatorsRunWhenTheirStageIsNotCompiled() {
    String query =
        "SELECT pet, max(next) FROM (SELECT *, lead(d) OVER (#) next FROM $) GROUP BY pet";
    Dataset<Row> planned = on(query, "rising");
    planned.queryExecution().sparkPlan();
    spark.conf().set("spark.sql.codegen.wholeStage", "false");
    try {
      assertThat(plan(planned)).contains("SeriesWindow", "SeriesAggregate").doesNotContain("*(");
      assertThat(rows(planned)).isEqualTo(answer(query, "plain"));
      assertThat(plan(on(query, "rising"))).doesNotContain("Series");
    } finally {
      spark.conf().unset("spark.sql.codegen.wholeStage");
    }
  }

  private static void check(String query, String table) {
    String plan = plan(on(query, table));
    assertThat(plan)
        .contains("Series")
        .doesNotContain("Exchange", "Sort [", " Window [", "HashAgg");
    List<String> actual = answer(query, table);
    List<String> expected = answer(query, "plain");
    assertThat(expected).isNotEmpty();
    for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
      assertThat(actual.get(i)).as("%s on %s", query, table).isEqualTo(expected.get(i));
    }
    assertThat(actual.size()).as("%s on %s", query, table).isEqualTo(expected.size());
  }

  private static Dataset<Row> on(String query, String table) {
    SparkSession.setActiveSession(spark);
    return spark.sql(query.replace("$", table).replace("#", "PARTITION BY pet ORDER BY time"));
  }

  private static List<String> answer(String query, String table) {
    try {
      return rows(on(query, table));
    } catch (Exception e) {
      if (String.valueOf(e.getMessage()).contains("ARITHMETIC_OVERFLOW")) {
        return List.of("overflow");
      }
      throw e;
    }
  }

  private String pick(String... items) {
    return pick(List.of(items));
  }

  private <T> T pick(List<T> items) {
    return RandomTable.pick(random, items);
  }
}
