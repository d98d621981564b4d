package io.colonnade.storage.copy;

import io.colonnade.storage.copy.LiveRow.ColumnCell;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Gathers raw cells into the rows that are alive, without tombstones and expired cells. */
public final class LiveRows implements Iterator<LiveRow>, CellSink, AutoCloseable {
  private final CellReader source;
  private final long now;
  private final boolean sliced;
  private final Queue<LiveRow> ahead = new ArrayDeque<>();
  private boolean ended;

  private PartitionKey key = PartitionKey.before(Long.MIN_VALUE);
  private List<ColumnCell> statics = List.of();
  private boolean partitionHasRows;
  private @Nullable Values clustering;
  private @Nullable Cell marker;
  private List<ColumnCell> cells = List.of();

  /**
   * Reads rows as they are at the second {@code now}.
   *
   * @param sliced the source reads slices, in which static values alone make no row
   */
  public LiveRows(CellReader source, long now, boolean sliced) {
    this.source = source;
    this.now = now;
    this.sliced = sliced;
  }

  @Override
  public boolean hasNext() {
    while (ahead.isEmpty() && !ended) {
      ended = !source.advance(this);
    }
    return !ahead.isEmpty();
  }

  @Override
  public LiveRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ahead.remove();
  }

  @Override
  public void close() {
    source.close();
  }

  @Override
  public void startPartition(byte[] bytes, int length, long deletionTimestamp, long deletedAt) {
    key = Partitioner.MURMUR3.key(Arrays.copyOf(bytes, length));
    statics = List.of();
    partitionHasRows = false;
  }

  @Override
  public void startStaticRow() {
    clustering = null;
    cells = new ArrayList<>();
  }

  @Override
  public void startRow(
      Values values, long timestamp, int ttl, long expiry, long deletionTimestamp, long deletedAt) {
    clustering = values.copy();
    boolean live = timestamp != NO_TIMESTAMP && expiry > now;
    marker = live ? LiveRow.emptyCell(timestamp, ttl, expiry) : null;
    cells = new ArrayList<>();
  }

  @Override
  public void cell(Column column, Cell cell) {
    if (cell.isLive(now)) {
      cells.add(new ColumnCell(column, cell.copy()));
    }
  }

  @Override
  public void endRow() {
    if (clustering == null) {
      statics = cells;
    } else if (marker != null || !cells.isEmpty()) {
      partitionHasRows = true;
      ahead.add(new LiveRow(key, clustering, marker, statics, cells));
    }
  }

  @Override
  public void endPartition() {
    if (!partitionHasRows && !statics.isEmpty() && !sliced) {
      ahead.add(new LiveRow(key, null, null, statics, List.of()));
    }
  }

  // Deletions need no handling, because a back end leaves out whatever they hide.

  @Override
  public void rangeDeletion(Values prefix, boolean after, long timestamp, long deletedAt) {}

  @Override
  public void columnDeletion(Column column, long timestamp, long deletedAt) {}
}
