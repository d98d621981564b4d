package io.colonnade.storage.copy;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Forwards a source's cells, with its collections changed so that they replace the target's.
 * Collections come last in a row, so they are held back until the row ends.
 */
final class CollectionReplacer implements CellReader, CellSink {
  private final CellReader source;
  private final TargetCollections target;
  private final long horizon;
  private final long now = Instant.now().getEpochSecond();

  /** The change to each multi-cell column by its name, in the order of a row's cells. */
  private final Map<String, CollectionChange> changes = new LinkedHashMap<>();

  @SuppressWarnings("NullAway.Init") // Set before the source calls back.
  private CellSink sink;

  @SuppressWarnings("NullAway.Init") // Set when a partition starts.
  private PartitionKey key;

  private boolean staticRowIsDue;

  /** The target's elements in the current row. */
  private Map<String, List<Cell>> present = Map.of();

  CollectionReplacer(
      TableSchema schema, CellReader source, TargetCollections target, long horizon) {
    this.source = source;
    this.target = target;
    this.horizon = horizon;
    schema.columns().stream()
        .filter(column -> column.type().isMultiCell())
        .sorted(Column.CELL_ORDER)
        .forEach(column -> changes.put(column.name(), new CollectionChange(column)));
  }

  @Override
  public boolean advance(CellSink next) {
    sink = next;
    return source.advance(this);
  }

  @Override
  public void close() {
    try (target) {
      source.close();
    }
  }

  @Override
  public void startPartition(byte[] bytes, int length, long deletionTimestamp, long deletedAt) {
    key = Partitioner.MURMUR3.key(Arrays.copyOf(bytes, length));
    staticRowIsDue = true;
    sink.startPartition(bytes, length, deletionTimestamp, deletedAt);
  }

  @Override
  public void rangeDeletion(Values prefix, boolean after, long timestamp, long deletedAt) {
    emptyStatics();
    sink.rangeDeletion(prefix, after, timestamp, deletedAt);
  }

  @Override
  public void startStaticRow() {
    staticRowIsDue = false;
    present = target.of(key, null);
    sink.startStaticRow();
  }

  @Override
  public void startRow(
      Values values, long timestamp, int ttl, long expiry, long deletionTimestamp, long deletedAt) {
    emptyStatics();
    present = target.of(key, values);
    sink.startRow(values, timestamp, ttl, expiry, deletionTimestamp, deletedAt);
  }

  @Override
  public void columnDeletion(Column column, long timestamp, long deletedAt) {
    change(column).delete(timestamp, deletedAt);
  }

  @Override
  public void cell(Column column, Cell cell) {
    if (column.type().isMultiCell()) {
      change(column).add(cell.copy());
    } else {
      sink.cell(column, cell);
    }
  }

  @Override
  public void endRow() {
    replace();
    drain();
  }

  @Override
  public void endPartition() {
    emptyStatics();
    sink.endPartition();
  }

  /** Clears the target's static collections when the source's partition has no static row. */
  private void emptyStatics() {
    if (staticRowIsDue) {
      staticRowIsDue = false;
      present = target.of(key, null);
      replace();
      if (!changes.values().stream().allMatch(CollectionChange::isEmpty)) {
        sink.startStaticRow();
        drain();
      }
    }
  }

  private void replace() {
    for (CollectionChange change : changes.values()) {
      List<Cell> elements = present.get(change.column().name());
      if (elements != null) {
        change.replace(elements, horizon, now);
      }
    }
  }

  private void drain() {
    changes.values().forEach(change -> change.drainTo(sink));
    sink.endRow();
  }

  private CollectionChange change(Column column) {
    return Objects.requireNonNull(changes.get(column.name()));
  }
}
