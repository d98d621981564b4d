package io.colonnade.storage.view;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.CounterShards;

/** A sink that ignores deletions, since a back end leaves out whatever they hide. */
abstract class LiveCells implements CellSink {
  /** The clustering of the current row; empty in the static row. */
  final Values clustering = new Values();

  /** Adds a cell's value as CQL gives it, which for a counter is its total. */
  static void addValue(Cell cell, boolean isCounter, Values target) {
    if (isCounter && cell.valueLength > 0) {
      target.addLong(CounterShards.value(cell));
    } else {
      target.add(cell.bytes, cell.valueOffset, cell.valueLength);
    }
  }

  @Override
  public final void startStaticRow() {
    clustering.clear();
  }

  @Override
  public final void startRow(
      Values values, long timestamp, int ttl, long expiry, long deletionTimestamp, long deletedAt) {
    clustering.set(values);
  }

  @Override
  public final void rangeDeletion(Values prefix, boolean after, long timestamp, long deletedAt) {}

  @Override
  public final void columnDeletion(Column column, long timestamp, long deletedAt) {}
}
