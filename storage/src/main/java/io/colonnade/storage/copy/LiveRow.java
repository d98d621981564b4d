package io.colonnade.storage.copy;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row as a query would show it, with the write time and TTL of each of its cells.
 *
 * @param key with its Murmur3 token
 * @param clustering null for the one row of a partition that has only static values
 * @param marker the row marker as a cell without a value, or null if there is no live one
 * @param statics the partition's static cells, which like {@code cells} are in stored order
 */
public record LiveRow(
    PartitionKey key,
    @Nullable Values clustering,
    @Nullable Cell marker,
    List<ColumnCell> statics,
    List<ColumnCell> cells) {

  /** A cell with its column. */
  public record ColumnCell(Column column, Cell cell) {}

  static Cell emptyCell(long timestamp, int ttl, long expiry) {
    Cell marker = new Cell();
    marker.timestamp = timestamp;
    marker.ttl = ttl;
    marker.expiry = expiry;
    return marker;
  }

  /** The static cells, then the others. */
  List<ColumnCell> allCells() {
    return statics.isEmpty() ? cells : Stream.concat(statics.stream(), cells.stream()).toList();
  }
}
