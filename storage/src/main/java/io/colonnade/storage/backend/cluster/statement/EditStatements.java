package io.colonnade.storage.backend.cluster.statement;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.RowEditor.NewValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds the CQL statements of an UPDATE, MERGE or DELETE. They all have one timestamp, so that a
 * retry changes nothing. There are two exceptions, which take their request's: counters, which
 * accept none, and multi-cell values, whose elements would add up at one timestamp.
 */
public final class EditStatements {
  private final TableSchema schema;
  private final List<Column> primaryKey;
  private final long timestamp;
  private final boolean timed;
  private final Map<Column, String> assignments = new HashMap<>();
  private final Map<Column, String> removals = new HashMap<>();
  private final Map<Integer, String> deletions = new HashMap<>();
  private final String marker;

  public EditStatements(TableSchema schema, long timestamp) {
    this.schema = schema;
    this.timestamp = timestamp;
    primaryKey = schema.primaryKey();
    timed = !schema.hasCounters();
    marker = RowStatements.insert(schema, primaryKey, false, true, true);
  }

  /** Deletes everything that starts with the key. */
  public void delete(Mutation mutation, Values key) {
    String cql = deletions.computeIfAbsent(key.size(), size -> deletion("", size));
    stamp(mutation.add(cql), timed).addAll(key);
  }

  /** Sets a column. A value that has expired since it was read becomes a tombstone. */
  public void set(Mutation mutation, Values key, NewValue value, long nowSeconds) {
    Column column = value.column();
    if (value.bytes() == null || value.expiry() <= nowSeconds) {
      String cql =
          removals.computeIfAbsent(
              column, any -> deletion(CqlIdentifiers.of(column) + " ", key.size()));
      stamp(mutation.add(cql), timed).addAll(key);
      return;
    }
    boolean oneCell = !column.type().isMultiCell();
    String cql =
        assignments.computeIfAbsent(
            column,
            any ->
                "UPDATE %s USING %sTTL ? SET %s = ?%s"
                    .formatted(
                        CqlIdentifiers.of(schema),
                        oneCell ? "TIMESTAMP ? AND " : "",
                        CqlIdentifiers.of(column),
                        where(key.size())));
    Values values = stamp(mutation.add(cql), oneCell);
    values.addInt(ttl(value.expiry(), nowSeconds));
    values.add(value.bytes());
    values.addAll(key);
    if (!oneCell) {
      mutation.repeat(Mutation.Repeat.LATER);
    }
  }

  /** Writes a row marker. */
  public void mark(Mutation mutation, Values key, long expiry, long nowSeconds) {
    Values values = mutation.add(marker);
    values.addAll(key);
    values.addLong(timestamp);
    values.addInt(ttl(expiry, nowSeconds));
  }

  private String deletion(String what, int keySize) {
    return "DELETE %sFROM %s%s%s"
        .formatted(
            what, CqlIdentifiers.of(schema), timed ? " USING TIMESTAMP ?" : "", where(keySize));
  }

  private String where(int keySize) {
    return " WHERE " + CqlIdentifiers.equalities(primaryKey.subList(0, keySize));
  }

  private Values stamp(Values values, boolean withTimestamp) {
    if (withTimestamp) {
      values.addLong(timestamp);
    }
    return values;
  }

  private static int ttl(long expiry, long nowSeconds) {
    return expiry == CellSink.NEVER ? CellSink.NO_TTL : (int) (expiry - nowSeconds);
  }
}
