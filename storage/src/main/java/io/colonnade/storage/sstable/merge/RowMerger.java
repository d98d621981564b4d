package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.TableSchema.Role;
import io.colonnade.storage.sstable.decoder.ColumnSlots;
import io.colonnade.storage.sstable.decoder.FileCursor;
import io.colonnade.storage.sstable.decoder.RowCells;
import io.colonnade.storage.sstable.decoder.RowCursor;
import io.colonnade.storage.sstable.decoder.RowMarker;
import io.colonnade.storage.sstable.decoder.Tombstone;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;

/** Merges the versions of the row at which several cursors stand, and holds the result. */
final class RowMerger {
  private final Reconciler reconciler;
  private final Role role;
  private final RowMarker marker = new RowMarker();
  private final Tombstone deletion = new Tombstone();
  private final Tombstone shadowable = new Tombstone();
  private final Tombstone inForce = new Tombstone();
  private final RowCells[] scratch = {new RowCells(), new RowCells()};
  private RowCells cells = scratch[0];

  RowMerger(ColumnSlots slots) {
    reconciler = new Reconciler(slots);
    role = slots.role();
  }

  RowMarker marker() {
    return marker;
  }

  /** The row's own deletion, unless a wider one covers it. */
  Tombstone deletion() {
    return deletion;
  }

  RowCells cells() {
    return cells;
  }

  boolean isLive(long now) {
    return marker.isLive(now) || cells.hasLiveCell(now);
  }

  boolean isEmpty() {
    return !marker.exists() && !deletion.exists() && cells.columns() == 0;
  }

  /**
   * Merges the rows and moves the cursors past them.
   *
   * @param wider the partition or range deletion that covers the row
   * @param lastSlot columns after this one are read only if they decide whether the row is alive
   */
  void merge(FileCursor[] files, int count, Tombstone wider, int lastSlot, long now) {
    marker.clear();
    deletion.clear();
    shadowable.clear();
    for (int i = 0; i < count; i++) {
      RowCursor row = files[i].rows();
      row.readRowHeader();
      marker.raiseTo(row.marker());
      deletion.raiseTo(row.rowDeletion());
      shadowable.raiseTo(row.shadowableDeletion());
    }
    if (shadowable.timestamp() >= marker.timestamp()) {
      deletion.raiseTo(shadowable);
    }
    if (!deletion.supersedes(wider)) {
      deletion.clear();
    }
    inForce.set(wider);
    inForce.raiseTo(deletion);
    if (marker.timestamp() <= inForce.timestamp()) {
      marker.clear();
    }
    int neededSlot = marker.isLive(now) ? lastSlot : Integer.MAX_VALUE;
    RowCells merged = files[0].rows().readCells(inForce, neededSlot);
    for (int i = 1; i < count; i++) {
      RowCells target = scratch[i & 1];
      reconciler.merge(merged, files[i].rows().readCells(inForce, neededSlot), target);
      merged = target;
    }
    cells = merged;
    if (marker.isDeadFromTheStart() || role == Role.STRICT_VIEW) {
      applyRulesOfViews(files[0], now);
    } else if (role == Role.UNKNOWN) {
      requireKnownLife(now);
    }
    for (int i = 0; i < count; i++) {
      files[i].advance();
    }
  }

  /** Makes a strict view's cells expire with their row, as they must in a table that copies it. */
  void limitCellsToMarker() {
    if (role == Role.UNKNOWN && marker.expiry() != CellSink.NEVER) {
      requireKnownLife(marker.expiry());
    }
    for (int i = 0; role == Role.STRICT_VIEW && i < cells.start(cells.columns()); i++) {
      Cell cell = cells.cell(i);
      if (!cell.isTombstone() && cell.expiry > marker.expiry()) {
        cell.ttl = marker.ttl();
        cell.expiry = marker.expiry();
      }
    }
  }

  /**
   * Refuses a row whose cell outlives its marker when the definition is unknown. Such a row is
   * alive in a table but not in a strict view.
   */
  private void requireKnownLife(long time) {
    if (marker.exists() && !marker.isLive(time) && cells.hasLiveCell(time)) {
      throw new ColonnadeException(
          "The files have a row that outlives the TTL of its key if they are a table's, but not if"
              + " they are a materialized view's; give their definition in the cql option");
    }
  }

  /**
   * Applies a view's rules, so that the remaining row is alive by a table's rules exactly if it is
   * alive in the view.
   */
  private void applyRulesOfViews(FileCursor file, long now) {
    if ((role == Role.TABLE || role == Role.UNKNOWN) && cells.hasLiveCell(now)) {
      throw new ColonnadeException(
          file.sstable().name()
              + " belongs to a materialized view; give its CREATE MATERIALIZED VIEW and the CREATE TABLE"
              + " of its base table in the cql option");
    }
    if (marker.isDeadFromTheStart()) {
      marker.clear();
    }
    if (role == Role.STRICT_VIEW && !marker.isLive(now)) {
      cells.clear();
    }
  }
}
