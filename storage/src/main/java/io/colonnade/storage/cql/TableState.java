package io.colonnade.storage.cql;

import io.colonnade.storage.schema.Column;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the cluster says of a table for one query, which may plan many times. Each is asked once.
 */
final class TableState {
  private final Connection connection;
  private final SchemaTables.Definition definition;
  private final Instant since = Instant.now();
  private @Nullable Ring ring;
  private @Nullable TableSize size;
  private @Nullable Set<String> indexedColumns;
  private @Nullable Set<String> maskedColumns;

  TableState(Connection connection, SchemaTables.Definition definition) {
    this.connection = connection;
    this.definition = definition;
  }

  Connection connection() {
    return connection;
  }

  SchemaTables.Definition definition() {
    return definition;
  }

  /** When the query began. */
  Instant since() {
    return since;
  }

  synchronized Ring ring() {
    if (ring == null) {
      ring = Ring.of(connection, definition.schema().keyspace());
    }
    return ring;
  }

  synchronized TableSize size() {
    if (size == null) {
      size = TableSize.of(connection, definition.schema(), ring().partitioner());
    }
    return size;
  }

  synchronized Set<String> indexedColumns() {
    if (indexedColumns == null) {
      indexedColumns = Indexes.columns(connection, definition.schema());
    }
    return indexedColumns;
  }

  synchronized Set<String> maskedColumns() {
    if (maskedColumns == null) {
      maskedColumns = ColumnMasks.inForce(connection, definition.schema());
    }
    return maskedColumns;
  }

  boolean masksAny(List<Column> columns) {
    return columns.stream().anyMatch(column -> maskedColumns().contains(column.name()));
  }
}
