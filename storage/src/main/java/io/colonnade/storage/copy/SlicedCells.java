package io.colonnade.storage.copy;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Keeps a read of slices from changing other rows of its target. It leaves out the deletions of
 * whole partitions, and the static values of partitions that have no row in the slices.
 */
public final class SlicedCells implements CellReader, CellSink {
  private final CellReader source;

  /** What came before the partition's first row. */
  private final List<Consumer<CellSink>> statics = new ArrayList<>();

  private final List<Consumer<CellSink>> deletions = new ArrayList<>();
  private byte[] key = new byte[0];
  private boolean started;

  @SuppressWarnings("NullAway.Init") // Set before the source calls back.
  private CellSink sink;

  public SlicedCells(CellReader source) {
    this.source = source;
  }

  @Override
  public boolean advance(CellSink next) {
    sink = next;
    return source.advance(this);
  }

  @Override
  public void close() {
    source.close();
  }

  @Override
  public void startPartition(byte[] bytes, int length, long deletionTimestamp, long deletedAt) {
    key = Arrays.copyOf(bytes, length);
    started = false;
    statics.clear();
    deletions.clear();
  }

  @Override
  public void rangeDeletion(Values prefix, boolean after, long timestamp, long deletedAt) {
    if (started) {
      sink.rangeDeletion(prefix, after, timestamp, deletedAt);
    } else {
      Values kept = prefix.copy();
      deletions.add(later -> later.rangeDeletion(kept, after, timestamp, deletedAt));
    }
  }

  @Override
  public void startStaticRow() {
    statics.add(CellSink::startStaticRow);
  }

  @Override
  public void startRow(
      Values values, long timestamp, int ttl, long expiry, long deletionTimestamp, long deletedAt) {
    if (!started) {
      start();
    }
    sink.startRow(values, timestamp, ttl, expiry, deletionTimestamp, deletedAt);
  }

  @Override
  public void columnDeletion(Column column, long timestamp, long deletedAt) {
    if (started) {
      sink.columnDeletion(column, timestamp, deletedAt);
    } else {
      statics.add(later -> later.columnDeletion(column, timestamp, deletedAt));
    }
  }

  @Override
  public void cell(Column column, Cell cell) {
    if (started) {
      sink.cell(column, cell);
    } else {
      Cell kept = cell.copy();
      statics.add(later -> later.cell(column, kept));
    }
  }

  @Override
  public void endRow() {
    if (started) {
      sink.endRow();
    } else {
      statics.add(CellSink::endRow);
    }
  }

  @Override
  public void endPartition() {
    if (!started && !deletions.isEmpty()) {
      statics.clear();
      start();
    }
    if (started) {
      sink.endPartition();
    }
  }

  private void start() {
    started = true;
    sink.startPartition(key, key.length, NO_TIMESTAMP, NEVER);
    statics.forEach(call -> call.accept(sink));
    deletions.forEach(call -> call.accept(sink));
  }
}
