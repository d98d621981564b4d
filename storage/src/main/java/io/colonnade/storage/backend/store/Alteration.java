package io.colonnade.storage.backend.store;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.log.Manifest;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.write.Storable;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * An ALTER TABLE by Cassandra's rules. A dropped column's cells stay in their files, and are hidden
 * by the timestamp of the drop.
 */
record Alteration(List<Column> add, List<Column> drop) {
  Manifest applyTo(Manifest next, Folder data) {
    TableSchema schema = next.schema();
    if (schema.layout() != TableSchema.Layout.CQL) {
      throw refusal(schema, "it has COMPACT STORAGE");
    }
    long timestamp = Math.max(data.nowMicros(), next.marks().lastTimestamp() + 1);
    List<Column> columns = new ArrayList<>(schema.columns());
    List<TableSchema.Dropped> dropped = new ArrayList<>(schema.dropped());
    for (Column named : drop) {
      Column column = schema.column(named.name());
      if (column == null || !columns.remove(column)) {
        throw refusal(schema, "it has no column " + named.name());
      }
      if (column.isPrimaryKey()) {
        throw refusal(schema, "column " + column.name() + " is part of the primary key");
      }
      dropped.removeIf(earlier -> earlier.column().name().equals(column.name()));
      dropped.add(new TableSchema.Dropped(column, timestamp));
    }
    for (Column column : add) {
      checkAddition(schema, column, columns, dropped);
      requireOldValuesHidden(next, data, column, dropped);
      columns.add(column);
    }
    TableSchema altered =
        new TableSchema(
            schema.keyspace(), schema.name(), columns, schema.layout(), dropped, schema.options());
    Storable.check(altered);
    return next.withSchema(altered).withLastTimestamp(timestamp);
  }

  private static void checkAddition(
      TableSchema schema, Column column, List<Column> columns, List<TableSchema.Dropped> dropped) {
    if (column.isPrimaryKey()) {
      throw refusal(schema, "column " + column.name() + " cannot join the primary key");
    }
    if (column.kind() == Column.Kind.STATIC && schema.clustering().isEmpty()) {
      throw refusal(schema, "static column " + column.name() + " needs clustering columns");
    }
    if (columns.stream().anyMatch(other -> other.name().equals(column.name()))) {
      throw refusal(schema, "it already has a column " + column.name());
    }
    for (TableSchema.Dropped earlier : dropped) {
      Column was = earlier.column();
      if (was.name().equals(column.name()) && !was.equals(column)) {
        throw refusal(
            schema,
            "column %s was a %s %s, and can come back only as that; choose another name"
                .formatted(
                    was.name(), was.kind().name().toLowerCase(Locale.ROOT), was.type().cql()));
      }
    }
  }

  /**
   * Refuses to add a dropped column again if a client wrote cells with timestamps after the drop,
   * because they would reappear.
   */
  private static void requireOldValuesHidden(
      Manifest table, Folder data, Column column, List<TableSchema.Dropped> dropped) {
    for (TableSchema.Dropped drop : dropped) {
      if (drop.column().equals(column)
          && table.files().stream()
              .anyMatch(file -> file.mayHold(data, column, drop.timestamp()))) {
        throw refusal(
            table.schema(),
            "old values of column %s have write times after its drop, and would show again; compact the table first"
                .formatted(column.name()));
      }
    }
  }

  private static ColonnadeException refusal(TableSchema schema, String reason) {
    return new ColonnadeException("Cannot alter " + schema.qualifiedName() + ": " + reason);
  }
}
