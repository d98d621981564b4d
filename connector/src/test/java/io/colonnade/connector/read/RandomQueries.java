package io.colonnade.connector.read;

import static io.colonnade.connector.read.RandomTable.names;
import static java.util.stream.Collectors.joining;

import io.colonnade.connector.read.RandomTable.Col;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Queries whose answers, apart from the order of rows that tie, are determined. {@code $.} stands
 * before a table.
 */
final class RandomQueries {
  private static final List<String> UNITS =
      List.of("second", "minute", "hour", "hour", "day", "week", "month", "quarter", "year");

  private final Random random;

  RandomQueries(Random random) {
    this.random = random;
  }

  String next() {
    RandomTable table = random.nextInt(4) == 0 ? RandomTable.READINGS : pick(RandomTable.ALL);
    return switch (random.nextInt(21)) {
      case 0, 1, 2 -> "SELECT " + names(some(table.columns())) + from(table, 10);
      case 3, 4, 5, 6 -> aggregate(table);
      case 7 -> top(table);
      case 8 -> firstRows(table);
      case 9 -> join();
      case 10, 11 -> window(table);
      case 12 -> threeTables();
      case 13 -> twice(table);
      case 14, 15 -> subquery(table);
      case 16 -> selfJoin(table);
      case 17 -> setOperation(table);
      case 18, 19 -> sorted(table);
      default ->
          "SELECT count(*) FROM (SELECT 1%s LIMIT %d)".formatted(from(table, 5), random.nextInt(9));
    };
  }

  String from(RandomTable table, int filteredInTen) {
    return " FROM $."
        + table.name()
        + (random.nextInt(10) < filteredInTen ? " WHERE " + where(table) : "");
  }

  private String where(RandomTable table) {
    List<String> parts = new ArrayList<>();
    if (random.nextBoolean()) {
      table.key().forEach(column -> parts.add(equality(column)));
    }
    int equalities = random.nextInt(table.clustering().size() + 1);
    if (random.nextInt(3) > 0 && equalities < table.clustering().size()) {
      table.clustering().subList(0, equalities).forEach(column -> parts.add(equality(column)));
      parts.add(predicate(List.of(table.clustering().get(equalities)), 1));
    }
    if (parts.isEmpty() || random.nextInt(3) == 0) {
      parts.add(predicate(random.nextBoolean() ? table.primaryKey() : table.columns(), 2));
    }
    String all = String.join(" AND ", parts);
    return random.nextInt(6) == 0 ? "(" + all + ") OR (" + where(table) + ")" : all;
  }

  private String equality(Col column) {
    int count = pick(List.of(1, 1, 2, 4, 30));
    return column.name()
        + IntStream.range(0, count)
            .mapToObj(i -> literal(column))
            .collect(joining(", ", " IN (", ")"));
  }

  private String predicate(List<Col> columns, int depth) {
    if (depth > 0 && random.nextBoolean()) {
      String left = predicate(columns, depth - 1);
      return pick(List.of("(", "(", "NOT ("))
          + left
          + pick(List.of(" AND ", " OR "))
          + predicate(columns, depth - 1)
          + ")";
    }
    Col column = pick(columns);
    return switch (random.nextInt(10)) {
      case 0 -> column.name() + pick(List.of(" IS NULL", " IS NOT NULL"));
      case 1 -> pick(List.of("", "NOT ")) + equality(column);
      case 2 ->
          column.sparkType().equals("string")
              ? column.name() + pick(List.of(" LIKE 'a%'", " LIKE '¿%'", " LIKE '%b'"))
              : equality(column);
      default ->
          column.name()
              + pick(List.of(" < ", " <= ", " > ", " >= ", " <> ", " = ", " <=> "))
              + literal(column);
    };
  }

  private String literal(Col column) {
    return random.nextInt(40) == 0 ? "NULL" : column.literal(pick(column.values()));
  }

  private String aggregate(RandomTable table) {
    List<String> groups = new ArrayList<>();
    List<Col> plain =
        switch (random.nextInt(5)) {
          case 0 -> List.of();
          case 1 -> some(table.primaryKey());
          case 2 -> table.primaryKey().subList(0, 1 + random.nextInt(table.primaryKey().size()));
          default -> table.key();
        };
    plain.forEach(column -> groups.add(column.name()));
    List<Col> times =
        table.columns().stream().filter(column -> column.type().equals("timestamp")).toList();
    if (!times.isEmpty() && random.nextInt(3) > 0) {
      groups.add(bucket(random.nextBoolean() ? "time" : pick(times).name()));
    }
    List<String> results = new ArrayList<>(groups);
    results.replaceAll(
        group -> group.startsWith("window") ? pick(List.of("window", "window.end")) : group);
    boolean ends = !table.clustering().isEmpty() && random.nextInt(4) == 0;
    for (int i = random.nextInt(4); i > 0 || results.isEmpty(); i--) {
      results.add(
          ends
              ? pick(List.of("min(", "max(")) + table.clustering().get(0).name() + ")"
              : function(pick(table.columns())));
    }
    return "SELECT "
        + String.join(", ", results)
        + from(table, 5)
        + (groups.isEmpty() ? "" : " GROUP BY " + String.join(", ", groups));
  }

  private String bucket(String time) {
    return switch (random.nextInt(5)) {
      case 0 -> "to_date(" + time + ")";
      case 1 ->
          "window("
              + time
              + pick(List.of(", '1 hour')", ", '7 minutes')", ", '1 day', '1 day', '5 hours')"));
      case 2 -> "$bucket('" + pick(UNITS) + "', " + time + ")";
      default -> "date_trunc('" + pick(UNITS) + "', " + time + ")";
    };
  }

  private String function(Col column) {
    boolean number =
        List.of("int", "smallint", "bigint", "float", "double").contains(column.type());
    List<String> functions =
        number
            ? List.of("sum", "sum", "try_sum", "avg", "avg", "min", "max", "count")
            : List.of("min", "max", "count");
    if (random.nextInt(12) == 0) {
      return "count(DISTINCT " + column.name() + ")";
    } else if (number && random.nextInt(4) == 0) {
      return "percentile(" + column.name() + pick(List.of(", 0.5)", ", array(0.1, 1))"));
    }
    return random.nextInt(6) == 0 ? "count(*)" : pick(functions) + "(" + column.name() + ")";
  }

  /** Selects only what it sorts by, so that ties do not matter. */
  private String top(RandomTable table) {
    List<Col> columns =
        random.nextBoolean() || table.clustering().isEmpty()
            ? some(table.columns())
            : prefix(table.clustering());
    return "SELECT %s%s ORDER BY %s LIMIT %d"
        .formatted(names(columns), from(table, 5), order(columns), 1 + random.nextInt(12));
  }

  private String firstRows(RandomTable table) {
    if (table.equals(RandomTable.READINGS) && random.nextBoolean()) {
      return "SELECT pet, %s(hr, time), max(time)%s GROUP BY pet"
          .formatted(pick(List.of("min_by", "max_by")), from(table, 5));
    }
    List<Col> columns = prefix(table.clustering().isEmpty() ? table.regular() : table.clustering());
    return "SELECT * FROM (SELECT %1$s, %2$s, %6$s() OVER (PARTITION BY %1$s ORDER BY %3$s) AS n_%4$s) WHERE n_ %5$s"
        .formatted(
            names(table.key()),
            names(columns),
            order(columns),
            from(table, 4),
            pick(List.of("= 1", "<= 3", "> 2")),
            pick(List.of("row_number", "row_number", "rank", "dense_rank")));
  }

  private String join() {
    Col pet = RandomTable.PETS.key().get(0);
    String other =
        random.nextInt(3) == 0
            ? "(SELECT * FROM VALUES (%s, 1), (%s, 2) AS v(pet, age))"
                .formatted(literal(pet), pet.literal(pet.stored(random)))
            : "(SELECT *" + from(RandomTable.PETS, 5) + ")";
    String readings =
        pick(
            List.of(
                "SELECT *%s",
                "SELECT *%s",
                "SELECT pet, max(time) time, sum(hr) hr%s GROUP BY pet",
                "SELECT pet, time, lag(hr) OVER (PARTITION BY pet ORDER BY time) hr%s",
                "SELECT pet, time, count(*) OVER (PARTITION BY time) hr%s"));
    return "SELECT %s r.pet, time, hr, age FROM (%s) r %s JOIN %s p ON r.pet = p.pet"
        .formatted(
            pick(
                List.of(
                    "",
                    "/*+ MERGE(r) */",
                    "/*+ MERGE(r) */",
                    "/*+ BROADCAST(p) */",
                    "/*+ SHUFFLE_HASH(p) */")),
            readings.formatted(from(RandomTable.READINGS, 4)),
            pick(List.of("", "", "LEFT", "RIGHT", "FULL")),
            other);
  }

  /** If rows may tie in the order, lag and lead take only the columns on which they tie. */
  private String window(RandomTable table) {
    List<Col> columns = table.clustering().isEmpty() ? table.regular() : table.clustering();
    List<Col> order = random.nextBoolean() ? columns : prefix(columns);
    boolean unique =
        order.equals(table.clustering())
            && table.primaryKey().stream()
                .noneMatch(column -> List.of("float", "double", "decimal").contains(column.type()));
    List<String> functions = new ArrayList<>();
    boolean neighbours = random.nextBoolean();
    String frame =
        neighbours
            ? ""
            : pick(
                unique
                    ? List.of("", " ROWS 2 PRECEDING", " ROWS BETWEEN 1 PRECEDING AND 3 FOLLOWING")
                    : List.of("", " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"));
    for (int i = random.nextInt(2); i >= 0; i--) {
      functions.add(
          neighbours
              ? pick(List.of("lag(", "lead("))
                  + (unique ? pick(table.columns()) : pick(order)).name()
                  + pick(List.of(")", ")", ", 2)", ", 0)", ", -3)"))
              : framed(pick(table.columns())));
    }
    return "SELECT %1$s, %2$s, %3$s OVER w%4$s WINDOW w AS (PARTITION BY %1$s ORDER BY %5$s%6$s)"
        .formatted(
            names(table.key()),
            names(order),
            String.join(" OVER w, ", functions),
            from(table, 5),
            order(order),
            frame);
  }

  /** Only small integers are added, whose sum does not depend on the order of rows that tie. */
  private String framed(Col column) {
    boolean small = List.of("int", "smallint").contains(column.type());
    List<String> functions = List.of("count", "min", "max", "sum", "avg");
    return pick(functions.subList(0, small ? 5 : 3)) + "(" + column.name() + ")";
  }

  private String threeTables() {
    String pets = "(SELECT %s a.pet, b.age FROM (SELECT *%s) a JOIN (SELECT *%s) b ON %s)";
    String other =
        pets.formatted(
            pick(List.of("", "/*+ BROADCAST(b) */", "/*+ MERGE(b) */")),
            from(RandomTable.PETS, 5),
            from(RandomTable.PETS, 3),
            pick(List.of("a.pet = b.pet", "a.name = b.name", "a.age <= b.age")));
    return "SELECT /*+ MERGE(r) */ r.pet, count(*), max(time), sum(age) FROM (SELECT *%s) r %s JOIN %s p ON r.pet = p.pet GROUP BY 1"
        .formatted(from(RandomTable.READINGS, 4), pick(List.of("", "LEFT", "FULL")), other);
  }

  /** Two scans of a table that differ in little or nothing, which Spark may try to run once. */
  private String twice(RandomTable table) {
    String first = from(table, 7);
    String second = random.nextInt(3) == 0 ? first : from(table, 7);
    String key = names(table.key());
    String count = "count(" + pick(table.columns()).name() + ")";
    String grouped = "SELECT %s, %s n%%s GROUP BY %1$s".formatted(key, count);
    return switch (random.nextInt(5)) {
      case 0 -> "SELECT (SELECT %1$s%2$s), (SELECT %1$s%3$s)".formatted(count, first, second);
      case 1 -> grouped.formatted(first) + " UNION ALL " + grouped.formatted(second);
      case 2 ->
          "SELECT a.n, b.n FROM (%s) a FULL JOIN (%s) b USING (%s)"
              .formatted(grouped.formatted(first), grouped.formatted(second), key);
      case 3 ->
          "SELECT %1$s FROM (SELECT *%2$s) WHERE (%3$s) %4$s (SELECT %3$s%5$s)"
              .formatted(count, first, key, pick(List.of("IN", "IN", "NOT IN")), second);
      default ->
          "SELECT %s count(*) FROM (SELECT *%s) a JOIN (SELECT %s%s) b USING (%3$s)"
              .formatted(pick(List.of("", "/*+ MERGE(a) */")), first, key, second);
    };
  }

  /** No sum is taken, since whether one that overflows is evaluated depends on the plan. */
  private String subquery(RandomTable table) {
    RandomTable outer =
        table.equals(RandomTable.READINGS) && random.nextBoolean() ? RandomTable.PETS : table;
    List<Col> shared =
        outer.equals(table) && random.nextBoolean() ? some(table.primaryKey()) : table.key();
    String inner = " FROM (SELECT *" + from(table, 6) + ") i";
    String correlated = inner + " WHERE " + equal("i", "o", shared);
    String column = pick(table.columns()).name();
    String aggregate =
        pick(List.of("count(*)", "count(*) + 1", "count(%s)", "max(%s)", "min(%s) IS NULL"))
            .replace("%s", column);
    String link = pick(shared).name();
    String not = pick(List.of("", "", "NOT "));
    String test =
        switch (random.nextInt(5)) {
          case 0 -> not + "EXISTS (SELECT 1" + correlated + ")";
          case 1 -> "%s %sIN (SELECT %1$s%s)".formatted(link, not, inner);
          case 2 -> "%s %sIN (SELECT %1$s%s)".formatted(link, not, correlated);
          case 3 -> "%s = (SELECT max(%1$s)%s)".formatted(link, pick(List.of(inner, correlated)));
          default -> "(SELECT count(*)" + correlated + ")" + pick(List.of(" = 0", " > 1"));
        };
    String key = names(outer.primaryKey());
    String rows = " FROM (SELECT *" + from(outer, 3) + ") o";
    return switch (random.nextInt(4)) {
      case 0 -> "SELECT %s, (SELECT %s%s)%s".formatted(key, aggregate, correlated, rows);
      case 1 ->
          "SELECT %s%s WHERE %s OR %s".formatted(key, rows, test, predicate(outer.columns(), 0));
      default -> "SELECT %s%s WHERE %s".formatted(key, rows, test);
    };
  }

  /** Each side is grouped by the partition key, but the join's result need not be. */
  private String selfJoin(RandomTable table) {
    String side = pick(List.of("a.", "b."));
    String key = table.key().stream().map(column -> side + column.name()).collect(joining(", "));
    return "SELECT %s %s, count(*) FROM $.%s a %s JOIN $.%3$s b ON %s GROUP BY %2$s"
        .formatted(
            pick(List.of("", "/*+ BROADCAST(a) */", "/*+ BROADCAST(b) */", "/*+ MERGE(a) */")),
            key,
            table.name(),
            pick(List.of("", "", "LEFT", "FULL")),
            equal("a", "b", random.nextBoolean() ? table.key() : List.of(pick(table.columns()))));
  }

  private String setOperation(RandomTable table) {
    String columns = names(random.nextBoolean() ? table.key() : some(table.columns()));
    String rows =
        "SELECT %1$s%2$s %3$s SELECT %1$s%4$s"
            .formatted(
                columns,
                from(table, 6),
                pick(List.of("UNION", "UNION ALL", "UNION ALL", "INTERSECT", "EXCEPT ALL")),
                from(table, 6));
    return random.nextBoolean()
        ? rows
        : "SELECT %1$s, count(*) FROM (%2$s) GROUP BY %1$s".formatted(columns, rows);
  }

  /** Asks for the stored order or one like it, often of a single partition. */
  private String sorted(RandomTable table) {
    if (table.clustering().isEmpty() || random.nextBoolean()) {
      List<Col> columns = prefix(table.primaryKey());
      return "SELECT %s%s%s ORDER BY %s"
          .formatted(
              pick(List.of("", "DISTINCT ")), names(columns), from(table, 5), order(columns));
    }
    return "SELECT %s FROM $.%s WHERE %s ORDER BY %s"
        .formatted(
            names(table.columns()),
            table.name(),
            table.key().stream()
                .map(column -> column.name() + " = " + column.literal(column.stored(random)))
                .collect(joining(" AND ")),
            order(prefix(table.clustering())));
  }

  private static String equal(String left, String right, List<Col> columns) {
    return columns.stream()
        .map(column -> "%s.%s = %s.%2$s".formatted(left, column.name(), right))
        .collect(joining(" AND "));
  }

  private String order(List<Col> columns) {
    boolean reversed = random.nextBoolean();
    return columns.stream()
        .map(
            column ->
                column.name()
                    + (column.descending() ^ reversed ^ (random.nextInt(6) == 0) ? " DESC" : "")
                    + pick(List.of("", "", "", " NULLS FIRST", " NULLS LAST")))
        .collect(joining(", "));
  }

  private List<Col> prefix(List<Col> columns) {
    return columns.subList(0, 1 + random.nextInt(columns.size()));
  }

  private List<Col> some(List<Col> columns) {
    return IntStream.rangeClosed(0, random.nextInt(4))
        .mapToObj(i -> pick(columns))
        .distinct()
        .toList();
  }

  private <T> T pick(List<T> items) {
    return RandomTable.pick(random, items);
  }
}
