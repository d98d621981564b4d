package io.colonnade.connector.oracle;

import io.colonnade.connector.oracle.InputTable.Keying;
import io.colonnade.connector.oracle.Script.Statement;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.Folders;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs a script in plain Spark, and each of its queries also on copies of its tables in a store,
 * with and without the extensions.
 *
 * <p>No query is excused by name. Where answers differ, plain Spark is asked again with the rows in
 * other orders. Only what then varies among its own answers, as under a LIMIT over ties, is not
 * held against Colonnade.
 */
final class ScriptRun implements AutoCloseable {
  private static final String DATABASE = "spark_script";
  private static final String BROADCAST = "spark.sql.autoBroadcastJoinThreshold";
  private static final String SHUFFLE_PARTITIONS = "spark.sql.shuffle.partitions";
  private static final String ADAPTIVE = "spark.sql.adaptive.enabled";

  /** Some answers arise from few orders. The search ends as soon as a difference is explained. */
  private static final int OTHER_ORDERS = 100;

  /** Compiling a query takes far longer than interpreting it on so few rows. */
  private static final Map<String, String> INTERPRETED =
      Map.of(
          "spark.sql.codegen.wholeStage", "false",
          "spark.sql.codegen.factoryMode", "NO_CODEGEN",
          "spark.sql.artifact.isolation.enabled", "false",
          "spark.sql.ui.explainMode", "simple");

  /** How a query came out, from the least to the most telling of a fault. */
  enum Verdict {
    /** It reads no stored table, or plain Spark cannot analyze it. */
    NOT_COMPARED,
    SAME_ROWS,
    BOTH_EMPTY,
    BOTH_FAIL,
    /** Plain Spark's own answer depends on the rows' order, and all else of it agrees. */
    UNDETERMINED,
    DIFFERENT
  }

  /** The detail describes a difference. */
  record Finding(Verdict verdict, String detail) {}

  private record Copy(InputTable input, String layout) {}

  private final Random random;
  private final SparkSession plain;
  private final Map<String, SparkSession> stored = new TreeMap<>();
  private final List<String> settings = new ArrayList<>();
  private final Map<String, Copy> copies = new TreeMap<>();
  private Set<String> tables;
  private int tablesStored;

  ScriptRun(Random random) {
    this.random = random;
    Map<String, String> store = new HashMap<>(Sparks.catalog("store", Folders.temporary()));
    store.putAll(INTERPRETED);
    stored.put("with the extensions", Sparks.withExtensions(store));
    stored.put("without the extensions", Sparks.newSession(store));
    plain = Sparks.newSession(store);
    plain.sql("CREATE NAMESPACE store.inputs");
    plain.conf().set(ADAPTIVE, false);
    plain.conf().set(SHUFFLE_PARTITIONS, 1);
    plain.sql("CREATE DATABASE " + DATABASE);
    plain.sql("USE " + DATABASE);
  }

  /** Runs a statement that is no query. */
  void execute(Statement statement) {
    String sql = statement.sql();
    try {
      plain.sql(sql);
    } catch (Exception refused) {
      // Spark's tests hold statements that it must refuse.
      return;
    }
    if (sql.matches("(?is)(RE)?SET\\b.*")) {
      settings.add(sql);
      stored.values().forEach(spark -> spark.sql(sql));
    } else {
      tables = null;
      copies.keySet().removeAll(words(sql));
    }
  }

  Finding compare(Statement query) {
    String sql = query.sql();
    Set<String> read = words(sql);
    read.retainAll(tables());
    if (read.isEmpty()) {
      return new Finding(Verdict.NOT_COMPARED, "");
    }
    Outcome expected = null;
    try {
      expected = Outcome.of(plain.sql(sql));
    } catch (Exception e) {
      if (e instanceof AnalysisException) {
        return new Finding(Verdict.NOT_COMPARED, e.getMessage());
      }
    }
    read.forEach(table -> copies.computeIfAbsent(table, this::copy));
    Map<String, String> chosen =
        new TreeMap<>(
            Map.of(
                BROADCAST,
                random.nextInt(3) == 0 ? "-1" : "10m",
                ADAPTIVE,
                Boolean.toString(random.nextInt(4) == 0),
                SHUFFLE_PARTITIONS,
                random.nextInt(3) == 0 ? "2" : "1",
                "spark.colonnade.splitCount",
                random.nextBoolean() ? "2" : "1"));
    Finding worst = new Finding(Verdict.NOT_COMPARED, "");
    for (Map.Entry<String, SparkSession> session : stored.entrySet()) {
      chosen.forEach(session.getValue().conf()::set);
      Finding finding = judge(session.getValue(), sql, read, expected);
      if (finding.verdict().compareTo(worst.verdict()) > 0) {
        List<String> layouts = read.stream().map(t -> t + ": " + copies.get(t).layout()).toList();
        worst =
            new Finding(
                finding.verdict(),
                "%s %s, %s%n%s%n%s%n%s"
                    .formatted(
                        query.source(), session.getKey(), chosen, sql, layouts, finding.detail()));
      }
    }
    return worst;
  }

  @Override
  public void close() {
    plain.catalog().clearCache();
    plain.sql("USE default");
    plain.sql("DROP DATABASE " + DATABASE + " CASCADE");
  }

  /** Nothing is expected if plain Spark failed while it ran the query. */
  private Finding judge(SparkSession spark, String sql, Set<String> read, Outcome expected) {
    Dataset<Row> result;
    Outcome actual;
    try {
      result = spark.sql(sql);
      actual = Outcome.of(result);
    } catch (Exception e) {
      return new Finding(expected == null ? Verdict.BOTH_FAIL : Verdict.DIFFERENT, trace(e));
    }
    if (expected == null) {
      return new Finding(Verdict.DIFFERENT, "Plain Spark fails, but Colonnade gives " + actual);
    } else if (!actual.equals(expected)) {
      return new Finding(
          isAllowed(actual, expected, sql, read) ? Verdict.UNDETERMINED : Verdict.DIFFERENT,
          "expected %.1500s%nbut was  %.1500s".formatted(expected, actual));
    } else if (!result.queryExecution().executedPlan().toString().contains("BatchScan")) {
      return new Finding(Verdict.NOT_COMPARED, "The plan scans no stored table");
    }
    return new Finding(actual.rows().isEmpty() ? Verdict.BOTH_EMPTY : Verdict.SAME_ROWS, "");
  }

  private boolean isAllowed(Outcome actual, Outcome expected, String sql, Set<String> read) {
    SparkSession spark = Sparks.newSession(INTERPRETED);
    spark.conf().set(ADAPTIVE, false);
    settings.forEach(spark::sql);
    List<Outcome> own = new ArrayList<>(List.of(expected));
    for (int i = 0; i < OTHER_ORDERS; i++) {
      for (String table : read) {
        InputTable input = copies.get(table).input();
        (i == 0 ? input.reversed() : input.shuffled(new Random(i)))
            .in(spark)
            .createOrReplaceTempView(table);
      }
      spark.conf().set(SHUFFLE_PARTITIONS, 1 + i % 3);
      spark.conf().set(BROADCAST, i % 2 == 0 ? "10m" : "-1");
      own.add(Outcome.of(spark.sql(sql)));
      if (agreesWhereTheyDo(actual, own)) {
        return true;
      }
    }
    return false;
  }

  private static boolean agreesWhereTheyDo(Outcome actual, List<Outcome> own) {
    List<Function<Outcome, Object>> aspects =
        List.of(Outcome::types, Outcome::rows, Outcome::order, outcome -> outcome.rows().size());
    return aspects.stream()
        .filter(aspect -> own.stream().map(aspect).distinct().count() == 1)
        .allMatch(aspect -> aspect.apply(actual).equals(aspect.apply(own.get(0))));
  }

  /** Gives the sessions on the store a view of that name. */
  private Copy copy(String table) {
    InputTable input = InputTable.of(plain.table(table));
    if (!input.isStorable()) {
      stored.values().forEach(spark -> input.in(spark).createOrReplaceTempView(table));
      return new Copy(input, "not stored");
    }
    String name = "store.inputs." + table + "_" + tablesStored++;
    List<Keying> keyings = List.of(Keying.values());
    Keying keying = keyings.get(random.nextInt(keyings.size()));
    String cql = input.store(plain.table(table), name, keying, random);
    boolean cached = random.nextInt(4) == 0;
    for (SparkSession spark : stored.values()) {
      Dataset<Row> rows = input.read(spark, name);
      (cached ? rows.cache() : rows).createOrReplaceTempView(table);
    }
    return new Copy(input, cql.substring(cql.indexOf("PRIMARY KEY")) + (cached ? ", cached" : ""));
  }

  private Set<String> tables() {
    if (tables == null) {
      tables = new TreeSet<>();
      plain
          .sql("SHOW TABLES")
          .collectAsList()
          .forEach(row -> tables.addAll(words(row.getString(1))));
    }
    return tables;
  }

  private static Set<String> words(String sql) {
    return new TreeSet<>(Arrays.asList(sql.toLowerCase(Locale.ROOT).split("\\W+", -1)));
  }

  private static String trace(Exception e) {
    Throwable cause = ExceptionUtils.getRootCause(e);
    return "%.1000s from %.1000s at %s"
        .formatted(e, cause, Arrays.stream(cause.getStackTrace()).limit(16).toList());
  }
}
