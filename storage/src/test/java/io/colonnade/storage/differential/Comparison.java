package io.colonnade.storage.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.TextRows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Random reads of one of our tables, each of which must equal the node's SELECT. */
final class Comparison {
  private static final Field TOKEN = new Field.Token();

  private final Oracle oracle;
  private final RandomTable table;
  private final Dice dice;

  Comparison(Oracle oracle, RandomTable table, Dice dice) {
    this.oracle = oracle;
    this.table = table;
    this.dice = dice;
  }

  /** Reads everything once and then at random, and returns the number of rows compared. */
  long check(String what, Table ours, int reads) {
    long rows = 0;
    for (int read = 0; read < reads; read++) {
      rows += checkOne(what, ours, read == 0);
    }
    return rows;
  }

  private int checkOne(String what, Table ours, boolean everything) {
    Map<Field, String> selectors = selectors(ours.schema());
    List<Field> all = List.copyOf(selectors.keySet());
    List<Field> fields = everything ? all : dice.oneIn(8) ? List.of() : dice.some(all);
    Instant now = oracle.later(dice);

    List<String> relations = List.of();
    List<Slice> slices = Slice.ALL;
    if (!everything && !table.clustering().isEmpty() && dice.oneIn(2)) {
      Restriction range = Restriction.range(table.clustering(), dice);
      relations = range.relations();
      slices = range.slices(oracle, ours.schema());
    }
    Map<Values, List<String>> keys = new LinkedHashMap<>();
    for (int i = everything || dice.oneIn(2) ? 0 : 1 + dice.below(4); i > 0; i--) {
      Restriction key = Restriction.all(table.key(), dice);
      keys.put(key.values(oracle), key.relations());
    }

    List<List<String>> expected = new ArrayList<>();
    for (List<String> key : keys.isEmpty() ? List.of(List.<String>of()) : keys.values()) {
      List<String> where = new ArrayList<>(key);
      where.addAll(relations);
      String cql =
          "SELECT %s FROM %s %s ALLOW FILTERING"
              .formatted(
                  String.join(", ", selectors.values()),
                  table.name(),
                  where.isEmpty() ? "" : "WHERE " + String.join(" AND ", where));
      for (Row row : oracle.select(cql, now)) {
        expected.add(fields.stream().map(field -> Shown.of(row, all.indexOf(field))).toList());
      }
    }

    Splitting splitting = splitting();
    List<Values> wanted = keys.isEmpty() ? null : List.copyOf(keys.keySet());
    List<List<String>> actual =
        slices.isEmpty()
            ? new ArrayList<>()
            : read(
                ours.pin().plan(new ScanRequest(fields, wanted, slices, now, splitting)), fields);
    // Sorting by token alone is stable, so it also compares the order within each partition.
    int token = splitting.wholePartitions() ? fields.indexOf(TOKEN) : -1;
    Comparator<List<String>> order =
        Comparator.comparing(row -> token < 0 ? row.toString() : row.get(token));
    actual.sort(order);
    expected.sort(order);
    int same = 0;
    while (same < Math.min(actual.size(), expected.size())
        && actual.get(same).equals(expected.get(same))) {
      same++;
    }
    assertThat(actual.stream().skip(same).limit(2).toList())
        .as(
            "%s: %s of %s where %s and %s, %s, from row %d",
            what,
            fields.stream().map(selectors::get).collect(joining(", ")),
            table.create("{}"),
            keys.values(),
            relations,
            splitting,
            same)
        .isEqualTo(expected.stream().skip(same).limit(2).toList());
    return expected.size();
  }

  private Map<Field, String> selectors(TableSchema schema) {
    Map<Field, String> selectors = new LinkedHashMap<>();
    selectors.put(TOKEN, "token(" + RandomTable.names(table.key()) + ")");
    for (Column column : schema.columns()) {
      selectors.put(new Field.Value(column), column.name());
    }
    for (RandomTable.Part part : table.values()) {
      if (part.type().form() == RandomType.Form.WHOLE && !part.type().equals(RandomType.COUNTER)) {
        selectors.put(
            new Field.WriteTime(schema.column(part.name())), "writetime(" + part.name() + ")");
        selectors.put(new Field.Ttl(schema.column(part.name())), "ttl(" + part.name() + ")");
      }
    }
    return selectors;
  }

  private Splitting splitting() {
    int count = dice.pick(List.of(1, 2, 3, 7, 40));
    boolean buckets = dice.oneIn(3);
    return new Splitting(
        count,
        Splitting.DEFAULT_SPLIT_BYTES,
        buckets ? 0 : count,
        buckets ? count : 0,
        table.key().size() == 1 && dice.oneIn(4),
        dice.oneIn(2));
  }

  private static List<List<String>> read(ScanPlan<BatchReader> plan, List<Field> fields) {
    return TextRows.of(
        plan, (vector, index, column) -> Shown.of(vector, index, fields.get(column).type()));
  }
}
