package io.colonnade.storage.backend.cluster.metadata;

import io.colonnade.storage.backend.cluster.metadata.SystemSchemaQueries.Definition;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.model.schema.Column;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Caches a table's ring, size, indexes and masks for one query, which may be planned many times.
 */
public final class TableMetadata {
  private final Connection connection;
  private final Definition definition;
  private final Instant since = Instant.now();
  private @Nullable Ring ring;
  private @Nullable TableSize size;
  private @Nullable Set<String> indexedColumns;
  private @Nullable Set<String> maskedColumns;

  public TableMetadata(Connection connection, Definition definition) {
    this.connection = connection;
    this.definition = definition;
  }

  public Connection connection() {
    return connection;
  }

  public Definition definition() {
    return definition;
  }

  /** When the query began. */
  public Instant since() {
    return since;
  }

  public synchronized Ring ring() {
    if (ring == null) {
      ring = Ring.of(connection, definition.schema().keyspace());
    }
    return ring;
  }

  public synchronized TableSize size() {
    if (size == null) {
      size = TableSize.of(connection, definition.schema(), ring().partitioner());
    }
    return size;
  }

  public synchronized Set<String> indexedColumns() {
    if (indexedColumns == null) {
      indexedColumns = Indexes.columns(connection, definition.schema());
    }
    return indexedColumns;
  }

  public synchronized Set<String> maskedColumns() {
    if (maskedColumns == null) {
      maskedColumns = ColumnMasks.inForce(connection, definition.schema());
    }
    return maskedColumns;
  }

  public boolean masksAny(List<Column> columns) {
    return columns.stream().anyMatch(column -> maskedColumns().contains(column.name()));
  }
}
