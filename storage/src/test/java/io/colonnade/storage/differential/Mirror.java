package io.colonnade.storage.differential;

import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.differential.RandomTable.Part;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the same inserts and deletions in a table of the node, over CQL, and in a store. */
record Mirror(Oracle oracle, RandomTable table, StoreTable store, History clock, Dice dice) {
  /** One commit of rows, which may repeat keys and timestamps. */
  void insert(int rows) {
    List<Part> values = table.values().isEmpty() ? List.of() : dice.some(table.values());
    Map<String, Part> parts =
        Stream.concat(table.primaryKey().stream(), values.stream())
            .collect(Collectors.toMap(Part::name, Function.identity()));
    List<Column> columns =
        store.schema().columns().stream().filter(c -> parts.containsKey(c.name())).toList();
    List<Part> written = columns.stream().map(column -> parts.get(column.name())).toList();
    List<String> statements = new ArrayList<>();
    TableWrite write = store.write(WriteRequest.append(columns, true));
    try (RowWriter writer = write.start().rows(0, 0, new Counters())) {
      for (int i = 0; i < rows; i++) {
        List<String> literals = new ArrayList<>();
        Values row = new Values();
        for (Part part : written) {
          String literal = literal(part);
          literals.add(literal);
          row.add(literal.equals("null") ? null : oracle.serialize(part.type(), literal));
        }
        long timestamp = clock.timestamp();
        writer.write(row, timestamp, 0);
        statements.add(
            "INSERT INTO %s (%s) VALUES (%s) USING TIMESTAMP %d"
                .formatted(
                    table.name(),
                    RandomTable.names(written),
                    String.join(", ", literals),
                    timestamp));
      }
      write.commit(List.of(writer.finish()));
    }
    oracle.executeAll(statements, dice);
  }

  /** One commit that deletes a partition or a slice. */
  void delete() {
    Restriction key = Restriction.all(table.key(), dice);
    List<String> where = new ArrayList<>(key.relations());
    List<Slice> slices = Slice.ALL;
    if (!table.clustering().isEmpty() && !dice.oneIn(4)) {
      Restriction range = Restriction.range(table.clustering(), dice);
      where.addAll(range.relations());
      slices = range.slices(oracle, store.schema());
    }
    long timestamp = clock.timestamp();
    oracle.execute(
        "DELETE FROM %s USING TIMESTAMP %d WHERE %s"
            .formatted(table.name(), timestamp, String.join(" AND ", where)));
    if (!slices.isEmpty()) {
      store.delete(new Deletion(List.of(key.values(oracle)), slices, timestamp));
    }
  }

  private String literal(Part part) {
    if (!part.pool().isEmpty()) {
      return dice.pick(part.pool());
    }
    // Two lists written at one timestamp both stay, in an order that the writers' clocks decide.
    return part.type().form() == RandomType.Form.LIST || dice.oneIn(10)
        ? "null"
        : part.type().literal(dice);
  }
}
