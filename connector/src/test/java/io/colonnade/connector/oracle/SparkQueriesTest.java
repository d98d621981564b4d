package io.colonnade.connector.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.oracle.Script.Statement;
import io.colonnade.connector.oracle.Script.Suite;
import io.colonnade.connector.oracle.ScriptRun.Finding;
import io.colonnade.connector.oracle.ScriptRun.Verdict;
import io.colonnade.connector.testing.Sparks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Spark's own SQL tests, TPC-H and TPC-DS give on a store what they give in plain Spark. {@code
 * colonnade.seed} picks the sample, each table's key and caching, and each query's settings. {@code
 * colonnade.scripts} runs only the scripts whose names contain that regular expression.
 */
class SparkQueriesTest {
  private static final long SEED = Long.getLong("colonnade.seed", 1);
  private static final String ONLY = System.getProperty("colonnade.scripts", "");

  private final Map<Suite, Map<Verdict, Integer>> counts = new EnumMap<>(Suite.class);

  @TestFactory
  Stream<DynamicTest> aSampleAgreesWithPlainSpark() throws IOException {
    Random random = new Random(SEED);
    List<Script> scripts = SparkScripts.all();
    Collections.shuffle(scripts, random);
    List<Script> sample = new ArrayList<>();
    of(Suite.SQL_TESTS, scripts).limit(8).forEach(script -> sample.add(script.sample(5, random)));
    of(Suite.TPCH, scripts).limit(1).forEach(script -> sample.add(script.sample(2, random)));
    of(Suite.TPCDS, scripts).limit(1).forEach(script -> sample.add(script.sample(2, random)));
    return tests(
        sample,
        () -> {
          assertThat(compared(Suite.SQL_TESTS)).isGreaterThanOrEqualTo(15);
          assertThat(compared(Suite.TPCH)).isEqualTo(2);
          assertThat(compared(Suite.TPCDS)).isEqualTo(2);
        });
  }

  @Tag("slow")
  @TestFactory
  Stream<DynamicTest> everyQueryAgreesWithPlainSpark() throws IOException {
    return tests(
        SparkScripts.all(),
        () -> {
          assertThat(count(Suite.SQL_TESTS, Verdict.SAME_ROWS)).isGreaterThan(600);
          assertThat(count(Suite.SQL_TESTS, Verdict.UNDETERMINED)).isLessThan(60);
          assertThat(compared(Suite.TPCH)).isEqualTo(22);
          assertThat(count(Suite.TPCH, Verdict.SAME_ROWS)).isGreaterThan(16);
          assertThat(compared(Suite.TPCDS)).isEqualTo(103);
          assertThat(count(Suite.TPCDS, Verdict.SAME_ROWS)).isGreaterThan(60);
        });
  }

  /** The floors keep a fault of the harness from passing as agreement. */
  private Stream<DynamicTest> tests(List<Script> scripts, Runnable floors) {
    Stream<DynamicTest> runs =
        scripts.stream()
            .filter(script -> Pattern.compile(ONLY).matcher(script.name()).find())
            .map(script -> DynamicTest.dynamicTest(script.name(), () -> run(script)));
    DynamicTest enough =
        DynamicTest.dynamicTest(
            "enough queries were compared",
            () -> {
              System.out.printf("Spark %s, seed %d: %s%n", Sparks.shared().version(), SEED, counts);
              floors.run();
            });
    return ONLY.isEmpty() ? Stream.concat(runs, Stream.of(enough)) : runs;
  }

  private void run(Script script) {
    List<String> differences = new ArrayList<>();
    Map<Verdict, Integer> own = new EnumMap<>(Verdict.class);
    try (ScriptRun run = new ScriptRun(new Random(31 * SEED + script.name().hashCode()))) {
      for (Statement statement : script.statements()) {
        if (!statement.isQuery()) {
          run.execute(statement);
          continue;
        }
        Finding finding = run.compare(statement);
        own.merge(finding.verdict(), 1, Integer::sum);
        if (finding.verdict() == Verdict.DIFFERENT) {
          differences.add(finding.detail());
        }
      }
    }
    System.out.println(script.name() + ": " + own);
    Map<Verdict, Integer> all =
        counts.computeIfAbsent(script.suite(), suite -> new EnumMap<>(Verdict.class));
    own.forEach((verdict, count) -> all.merge(verdict, count, Integer::sum));
    assertThat(differences).as("seed %d", SEED).isEmpty();
  }

  private int count(Suite suite, Verdict verdict) {
    return counts.getOrDefault(suite, Map.of()).getOrDefault(verdict, 0);
  }

  private int compared(Suite suite) {
    return Stream.of(Verdict.SAME_ROWS, Verdict.BOTH_EMPTY, Verdict.UNDETERMINED)
        .mapToInt(verdict -> count(suite, verdict))
        .sum();
  }

  private static Stream<Script> of(Suite suite, List<Script> scripts) {
    return scripts.stream().filter(script -> script.suite() == suite);
  }
}
