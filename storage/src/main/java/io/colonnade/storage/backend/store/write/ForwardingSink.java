package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;

/** Forwards raw cells to a target sink, which a subclass can switch. */
abstract class ForwardingSink implements CellSink {
  /** Set before the first partition is passed on. */
  @SuppressWarnings("NullAway.Init")
  private CellSink target;

  final void forwardTo(CellSink sink) {
    target = sink;
  }

  @Override
  public void startPartition(byte[] key, int keyLength, long deletionTimestamp, long deletedAt) {
    target.startPartition(key, keyLength, deletionTimestamp, deletedAt);
  }

  @Override
  public void rangeDeletion(Values prefix, boolean after, long timestamp, long deletedAt) {
    target.rangeDeletion(prefix, after, timestamp, deletedAt);
  }

  @Override
  public void startStaticRow() {
    target.startStaticRow();
  }

  @Override
  public void startRow(
      Values clustering,
      long timestamp,
      int ttl,
      long expiry,
      long deletionTimestamp,
      long deletedAt) {
    target.startRow(clustering, timestamp, ttl, expiry, deletionTimestamp, deletedAt);
  }

  @Override
  public void columnDeletion(Column column, long timestamp, long deletedAt) {
    target.columnDeletion(column, timestamp, deletedAt);
  }

  @Override
  public void cell(Column column, Cell cell) {
    target.cell(column, cell);
  }

  @Override
  public void endRow() {
    target.endRow();
  }

  @Override
  public void endPartition() {
    target.endPartition();
  }
}
