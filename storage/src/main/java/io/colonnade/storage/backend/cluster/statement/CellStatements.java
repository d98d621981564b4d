package io.colonnade.storage.backend.cluster.statement;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlNames;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds the statements that write one cell at its own timestamp. The caller binds the key last.
 */
public final class CellStatements {
  private final TableSchema schema;
  private final Map<Change, String> texts = new HashMap<>();
  private final Values element = new Values();

  /** {@code assignment} has {@code %1$s} for the column. */
  private record Change(Column column, String assignment) {}

  public CellStatements(TableSchema schema) {
    this.schema = schema;
  }

  /**
   * Writes a cell with this TTL, or a tombstone if it is not {@code live}. Returns false if it
   * added no statement.
   */
  public boolean write(Mutation mutation, Column column, Cell cell, boolean live, int ttl) {
    CqlType type = column.type();
    int length = live ? cell.valueLength : Values.NULL;
    if (!type.isMultiCell()) {
      update(mutation, column, "%1$s = ?", cell, ttl).add(cell.bytes, cell.valueOffset, length);
    } else if (type instanceof CqlType.MapOf) {
      Values values = update(mutation, column, "%1$s[?] = ?", cell, ttl);
      values.add(cell.bytes, cell.pathOffset, cell.pathLength);
      values.add(cell.bytes, cell.valueOffset, length);
    } else if (type instanceof CqlType.UserType user) {
      String field = user.fieldName(BigEndian.getUnsignedShort(cell.bytes, cell.pathOffset));
      update(
              mutation,
              column,
              "%1$s." + CqlNames.quote(field).replace("%", "%%") + " = ?",
              cell,
              ttl)
          .add(cell.bytes, cell.valueOffset, length);
    } else if (type instanceof CqlType.SetOf) {
      Values values =
          update(mutation, column, live ? "%1$s = %1$s + ?" : "%1$s = %1$s - ?", cell, ttl);
      addSingleton(type, cell.bytes, cell.pathOffset, cell.pathLength, values);
    } else if (live) {
      Values values = update(mutation, column, "%1$s = %1$s + ?", cell, ttl);
      addSingleton(type, cell.bytes, cell.valueOffset, cell.valueLength, values);
      mutation.repeat(Mutation.Repeat.NEVER);
    } else {
      // The server gives list elements new positions, so this tombstone could hide nothing there.
      return false;
    }
    return true;
  }

  public void increment(Mutation mutation, Column column, long total) {
    String cql =
        texts.computeIfAbsent(
            new Change(column, ScalarType.COUNTER.cql()),
            change -> RowStatements.increment(schema, List.of(column), keyOf(column)));
    mutation.add(cql).addLong(total);
    mutation.repeat(Mutation.Repeat.NEVER);
  }

  /** Deletes the cells of a multi-cell column. */
  public void clear(Mutation mutation, Column column, long timestamp) {
    String cql =
        texts.computeIfAbsent(
            new Change(column, ""),
            change ->
                "DELETE %s FROM %s USING TIMESTAMP ? WHERE %s"
                    .formatted(
                        CqlIdentifiers.of(column),
                        CqlIdentifiers.of(schema),
                        CqlIdentifiers.equalities(keyOf(column))));
    mutation.add(cql).addLong(timestamp);
  }

  private Values update(Mutation mutation, Column column, String assignment, Cell cell, int ttl) {
    String cql =
        texts.computeIfAbsent(
            new Change(column, assignment),
            change ->
                "UPDATE %s USING TIMESTAMP ? AND TTL ? SET %s WHERE %s"
                    .formatted(
                        CqlIdentifiers.of(schema),
                        assignment.formatted(CqlIdentifiers.of(column)),
                        CqlIdentifiers.equalities(keyOf(column))));
    Values values = mutation.add(cql);
    values.addLong(cell.timestamp);
    values.addInt(ttl);
    return values;
  }

  private void addSingleton(CqlType type, byte[] bytes, int offset, int length, Values target) {
    element.clear();
    element.add(bytes, offset, length);
    Parts.join(type, element, target);
  }

  private List<Column> keyOf(Column column) {
    return column.isPerPartition() ? schema.partitionKey() : schema.primaryKey();
  }
}
