package io.colonnade.connector.write.delta;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Makes statements on a table {@code %s}, each with a query that gives the rows after it from the
 * rows before it, which are the view {@code model}. The view {@code source} has unique keys.
 */
final class RandomStatements {
  static final String CQL =
      "CREATE TABLE t (k int, c int, d text, a int, b text, l list<int>, PRIMARY KEY (k, c, d))"
          + " WITH CLUSTERING ORDER BY (c DESC, d ASC)";
  private static final List<String> KEY = List.of("k", "c", "d");
  private static final List<String> COLUMNS = List.of("k", "c", "d", "a", "b", "l");
  private static final String SAME_KEY = "t.k = s.k AND t.c = s.c AND t.d = s.d";

  record Step(String statement, String model) {}

  /** A WHEN clause. One without values deletes. */
  private record Clause(String applies, String sql, Map<String, String> values) {}

  private final Random random;

  RandomStatements(long seed) {
    random = new Random(seed);
  }

  /** A query for about {@code percent} of the possible rows, with some nulls. */
  String rows(int percent) {
    return ("SELECT int(id % 6) k, int(id DIV 6 % 4) c, if(id < 24, 'x', '') d,"
            + " nullif(pmod(hash(id, 1, $), 6), 5) a, nullif('b' || pmod(hash(id, 2, $), 4), 'b3') b,"
            + " if(pmod(hash(id, 3, $), 3) = 0, NULL, array(int(id), 7, 7)) l"
            + " FROM range(0, 48, 1, 2) WHERE pmod(hash(id, $), 100) < "
            + percent)
        .replace("$", Integer.toString(random.nextInt(1000)));
  }

  /** The kinds take turns, so that a short run has them all. */
  Step next(int number) {
    return switch (number % 4) {
      case 0 -> update();
      case 2 -> delete();
      default -> merge();
    };
  }

  private Step update() {
    String where = condition();
    Map<String, String> values = assignments("t");
    return new Step(
        "UPDATE %s t SET " + set(values) + " WHERE " + where,
        "SELECT %s FROM model t WHERE %s UNION ALL %s"
            .formatted(select(values, "t"), where, without(where)));
  }

  private Step delete() {
    String where = condition();
    return new Step("DELETE FROM %s t WHERE " + where, without(where));
  }

  private Step merge() {
    // With a condition on a value, a key can be deleted and inserted by the same statement.
    boolean replaces = random.nextInt(5) == 0;
    String on = SAME_KEY + (replaces ? " AND t.a = s.a" : "");
    List<Clause> matched = new ArrayList<>();
    List<Clause> unmatched = new ArrayList<>();
    List<Clause> orphaned = new ArrayList<>();
    for (int i = random.nextInt(3); i > 0; i--) {
      matched.add(change(i > 1 || random.nextBoolean() ? test(pick("s", "t")) : "true", "s"));
    }
    for (int i = matched.isEmpty() ? 1 + random.nextInt(2) : random.nextInt(2); i > 0; i--) {
      unmatched.add(insert(i > 1 ? test("s") : "true"));
    }
    if (replaces) {
      orphaned.add(new Clause("true", "DELETE", Map.of()));
    } else if (random.nextInt(3) == 0) {
      orphaned.add(change(test("t"), "t"));
    }
    List<String> parts = new ArrayList<>();
    String statement =
        "MERGE INTO %s t USING source s ON "
            + on
            + when("MATCHED", matched, "model t JOIN source s ON " + on, "t", parts)
            + when("NOT MATCHED", unmatched, "source s ANTI JOIN model t ON " + on, "s", parts)
            + when(
                "NOT MATCHED BY SOURCE",
                orphaned,
                "model t ANTI JOIN source s ON " + on,
                "t",
                parts);
    return new Step(statement, String.join(" UNION ALL ", parts));
  }

  /** The SQL of some clauses. Adds to {@code parts} a query for the rows that each one leaves. */
  private static String when(
      String kind, List<Clause> clauses, String rows, String side, List<String> parts) {
    StringBuilder sql = new StringBuilder();
    String noneYet = "true";
    for (Clause clause : clauses) {
      String and = clause.applies().equals("true") ? "" : " AND " + clause.applies();
      sql.append(" WHEN ").append(kind).append(and).append(" THEN ").append(clause.sql());
      if (!clause.values().isEmpty()) {
        parts.add(
            "SELECT %s FROM %s WHERE %s%s"
                .formatted(select(clause.values(), side), rows, noneYet, and));
      }
      noneYet += " AND (" + clause.applies() + ") IS NOT TRUE";
    }
    if (side.equals("t")) {
      parts.add("SELECT t.* FROM %s WHERE %s".formatted(rows, noneYet));
    }
    return sql.toString();
  }

  private Clause change(String applies, String from) {
    int kind = random.nextInt(4);
    if (kind == 0) {
      return new Clause(applies, "DELETE", Map.of());
    } else if (kind == 1 && from.equals("s")) {
      return new Clause(applies, "UPDATE SET *", Map.of("a", "s.a", "b", "s.b", "l", "s.l"));
    }
    Map<String, String> values = assignments(from);
    return new Clause(applies, "UPDATE SET " + set(values), values);
  }

  private Clause insert(String applies) {
    return random.nextBoolean()
        ? new Clause(applies, "INSERT *", Map.of("a", "s.a"))
        : new Clause(
            applies,
            "INSERT (d, c, k, a) VALUES (s.d, s.c, s.k, s.a + 1)",
            Map.of("a", "s.a + 1", "b", "NULL", "l", "NULL"));
  }

  private Map<String, String> assignments(String from) {
    Map<String, String> values = new HashMap<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      switch (random.nextInt(3)) {
        case 0 -> values.put("a", pick("NULL", "3", "t.a + 1", from + ".c", "length(t.b)"));
        case 1 -> values.put("b", pick("NULL", "''", "'b1'", from + ".b || t.d", "string(t.a)"));
        default ->
            values.put("l", pick("NULL", "array(2, 1, 2)", "concat(" + from + ".l, array(t.c))"));
      }
    }
    return values;
  }

  private String condition() {
    String listed = "FROM source s WHERE " + test("s") + " AND s.a = " + random.nextInt(5);
    return pick(
        test("t"),
        test("t") + " AND " + test("t"),
        "(" + test("t") + " OR " + test("t") + ") AND k < 3",
        "k = " + random.nextInt(6) + " AND c > " + random.nextInt(3),
        "k IN (SELECT bigint(k) " + listed + ")",
        "(c, k) IN (SELECT c, k " + listed + ")",
        "(k, c, d) IN (SELECT k, c, d FROM source)",
        "a NOT IN (SELECT c " + listed + ") AND c = 1",
        "EXISTS (SELECT 1 FROM source s WHERE s.k = t.k AND s.a = t.c)",
        "a > (SELECT avg(a) FROM source)");
  }

  private String test(String side) {
    return pick(
            "$.a > " + random.nextInt(5),
            "$.a IS NULL",
            "$.b LIKE '%" + random.nextInt(3) + "'",
            "$.c = " + random.nextInt(4),
            "$.k % 3 = " + random.nextInt(3),
            "$.d <> 'x'",
            "array_contains($.l, 2)",
            "$.a + $.c < 3")
        .replace("$", side);
  }

  private static String without(String where) {
    return "SELECT * FROM model ANTI JOIN (SELECT k, c, d FROM model t WHERE %s) USING (%s)"
        .formatted(where, String.join(", ", KEY));
  }

  private static String set(Map<String, String> values) {
    return values.keySet().stream()
        .map(column -> column + " = " + values.get(column))
        .collect(Collectors.joining(", "));
  }

  private static String select(Map<String, String> values, String side) {
    return COLUMNS.stream()
        .map(column -> values.getOrDefault(column, side + "." + column) + " AS " + column)
        .collect(Collectors.joining(", "));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
