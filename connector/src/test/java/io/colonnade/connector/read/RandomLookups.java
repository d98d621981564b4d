package io.colonnade.connector.read;

import static io.colonnade.connector.read.RandomTable.pick;
import static java.util.stream.Collectors.joining;

import io.colonnade.connector.read.RandomTable.Col;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Joins of a table with a list of keys that has repeats, nulls, and values that no row can have.
 */
final class RandomLookups {
  private final Random random;
  private final RandomQueries queries;

  RandomLookups(Random random) {
    this.random = random;
    queries = new RandomQueries(random);
  }

  String next() {
    RandomTable table = pick(random, RandomTable.ALL.subList(0, random.nextInt(3) + 4));
    List<Col> joined =
        new ArrayList<>(
            table
                .primaryKey()
                .subList(0, table.key().size() + random.nextInt(table.clustering().size() + 1)));
    Col other = pick(random, table.regular());
    List<String> tests = new ArrayList<>();
    for (int i = 0; i < joined.size(); i++) {
      tests.add("t.%s = l.k%d".formatted(joined.get(i).name(), i));
    }
    if (random.nextInt(3) == 0) {
      tests.add(
          "t.%s %s l.k%d"
              .formatted(
                  other.name(), pick(random, List.of("=", "<", "<>", "<=>")), joined.size()));
    }
    joined.add(other);
    String on = String.join(" AND ", tests);
    String list = list(joined) + " l";
    String rows = "(SELECT " + RandomTable.names(table.columns()) + queries.from(table, 3) + ") t";
    return pick(
            random,
            List.of(
                "SELECT * FROM %1$s JOIN %2$s ON %3$s",
                "SELECT * FROM %2$s JOIN %1$s ON %3$s",
                "SELECT * FROM %1$s LEFT JOIN %2$s ON %3$s",
                "SELECT * FROM %2$s RIGHT JOIN %1$s ON %3$s",
                "SELECT * FROM %1$s SEMI JOIN %2$s ON %3$s",
                "SELECT * FROM %2$s SEMI JOIN %1$s ON %3$s",
                "SELECT * FROM %1$s ANTI JOIN %2$s ON %3$s",
                "SELECT * FROM %1$s WHERE k0 IS NULL OR EXISTS (SELECT 1 FROM %2$s WHERE %3$s)"))
        .formatted(list, rows, on);
  }

  private String list(List<Col> columns) {
    List<Col> typed = columns.stream().map(this::perhapsWidened).toList();
    String rows =
        IntStream.range(0, 1 + random.nextInt(40))
            .mapToObj(row -> typed.stream().map(this::value).collect(joining(", ", "(", ")")))
            .collect(joining(", "));
    String names = IntStream.range(0, columns.size()).mapToObj(i -> "k" + i).collect(joining(", "));
    // After a shuffle the list's rows are no longer on the driver.
    return "(SELECT %s * FROM VALUES %s AS v(%s))"
        .formatted(random.nextInt(4) == 0 ? "" : "/*+ REPARTITION(2) */", rows, names);
  }

  /** The low 32 bits of the long are those of a stored key, and so is the decimal's whole part. */
  private Col perhapsWidened(Col column) {
    if (!column.type().equals("int") || random.nextBoolean()) {
      return column;
    }
    String type = pick(random, List.of("bigint", "decimal(20,1)", "double"));
    return new Col(column.name(), column.type(), type, false, column.values())
        .probing("4294967297", "1.5");
  }

  private String value(Col column) {
    return column.literal(
        random.nextInt(12) == 0
            ? new RandomTable.Value("", "NULL")
            : pick(random, column.values()));
  }
}
