package io.colonnade.storage.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.protocol.internal.util.Bytes;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.changes.ChangesTable;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.testing.TextRows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** States of a table, between which our changes must equal the difference of the node's SELECTs. */
final class ChangeComparison {
  private record State(
      Supplier<TableSnapshot> ours, Instant now, Map<List<String>, List<String>> rows) {}

  private final Oracle oracle;
  private final RandomTable table;
  private final Dice dice;
  private final List<String> columns;
  private final List<State> states = new ArrayList<>();

  ChangeComparison(Oracle oracle, RandomTable table, Dice dice) {
    this.oracle = oracle;
    this.table = table;
    this.dice = dice;
    columns =
        Stream.concat(table.primaryKey().stream(), table.values().stream())
            .map(RandomTable.Part::name)
            .toList();
  }

  /** Keeps a version that holds what the node does now. */
  void record(StoreTable store) {
    record(store.pinForWrite()::pin);
  }

  /**
   * Keeps what the node holds now, as it reads at some later instant. Snapshots are opened only
   * when they are compared, as a query does, so that they are seen to share files.
   */
  void record(Supplier<TableSnapshot> ours) {
    Instant now = oracle.later(dice);
    Map<List<String>, List<String>> rows = new HashMap<>();
    String select = "SELECT %s FROM %s".formatted(String.join(", ", columns), table.name());
    int keyColumns = table.primaryKey().size();
    for (Row row : oracle.select(select, now)) {
      List<String> values =
          IntStream.range(0, columns.size()).mapToObj(i -> Shown.of(row, i)).toList();
      // Partition keys such as 1.0 and 1.00 look the same, but are two partitions.
      List<String> key = new ArrayList<>(values.subList(0, keyColumns));
      IntStream.range(0, table.key().size())
          .forEach(i -> key.add(Bytes.toHexString(row.getBytesUnsafe(i))));
      assertThat(rows.put(key, values)).isNull();
    }
    states.add(new State(ours, now, rows));
  }

  /** Compares each state with the next and with any other, and returns the number of changes. */
  long check(String what) {
    long changes = 0;
    for (int i = 1; i < states.size(); i++) {
      changes += check(what, states.get(i - 1), states.get(i));
      changes += check(what, dice.pick(states), states.get(i));
    }
    return changes;
  }

  private int check(String what, State earlier, State later) {
    List<String> expected = new ArrayList<>();
    earlier.rows.forEach(
        (key, before) -> {
          List<String> after = later.rows.get(key);
          if (after == null) {
            expected.add(change(before, "delete"));
          } else if (!after.equals(before)) {
            expected.add(change(before, "update_preimage"));
            expected.add(change(after, "update_postimage"));
          }
        });
    later.rows.forEach(
        (key, after) -> {
          if (!earlier.rows.containsKey(key)) {
            expected.add(change(after, "insert"));
          }
        });

    TableSnapshot pinned = later.ours.get();
    ChangesTable changes = new ChangesTable(pinned.table(), false);
    List<Field> fields =
        Stream.concat(columns.stream(), Stream.of("_change_type"))
            .<Field>map(name -> new Field.Value(changes.schema().column(name)))
            .toList();
    Splitting splitting = Splitting.into(dice.pick(List.of(1, 2, 7)));
    ScanPlan<BatchReader> plan =
        changes
            .between(earlier.ours.get(), earlier.now, pinned, later.now)
            .plan(new ScanRequest(fields, null, Slice.ALL, later.now, splitting));
    List<String> actual =
        TextRows.of(plan, (vector, index, i) -> Shown.of(vector, index, fields.get(i).type()))
            .stream()
            .map(Object::toString)
            .sorted()
            .toList();
    Collections.sort(expected);
    assertThat(actual)
        .as(
            "%s: changes from state %d to %d of %s",
            what, states.indexOf(earlier), states.indexOf(later), table.create("{}"))
        .isEqualTo(expected);
    return expected.size();
  }

  private static String change(List<String> row, String type) {
    return Stream.concat(row.stream(), Stream.of("'" + type + "'")).toList().toString();
  }
}
