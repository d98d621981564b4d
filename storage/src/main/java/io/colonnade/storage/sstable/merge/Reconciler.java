package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.sstable.decoder.ColumnSlots;
import io.colonnade.storage.sstable.decoder.RowCells;
import io.colonnade.storage.sstable.decoder.Tombstone;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CounterShards;

/** Merges the cells of two versions of a row. The order of the versions never matters. */
final class Reconciler {
  private final ColumnSlots slots;

  Reconciler(ColumnSlots slots) {
    this.slots = slots;
  }

  /** Fills {@code merged} with references to the winning cells. */
  void merge(RowCells a, RowCells b, RowCells merged) {
    merged.clear();
    int i = 0;
    int j = 0;
    while (i < a.columns() || j < b.columns()) {
      int aSlot = i < a.columns() ? a.slot(i) : Integer.MAX_VALUE;
      int bSlot = j < b.columns() ? b.slot(j) : Integer.MAX_VALUE;
      if (aSlot < bSlot) {
        keep(a, i++, merged);
      } else if (bSlot < aSlot) {
        keep(b, j++, merged);
      } else {
        mergeColumn(a, i++, b, j++, merged);
      }
    }
  }

  private static void keep(RowCells row, int column, RowCells merged) {
    merged.startColumn(row.slot(column)).set(row.deletion(column));
    for (int i = row.start(column); i < row.end(column); i++) {
      merged.add(row.cell(i));
    }
    merged.endColumn();
  }

  private void mergeColumn(RowCells a, int aColumn, RowCells b, int bColumn, RowCells merged) {
    int slot = a.slot(aColumn);
    Tombstone deletion = merged.startColumn(slot);
    deletion.set(a.deletion(aColumn));
    deletion.raiseTo(b.deletion(bColumn));
    int i = a.start(aColumn);
    int j = b.start(bColumn);
    int aEnd = a.end(aColumn);
    int bEnd = b.end(bColumn);
    while (i < aEnd || j < bEnd) {
      int order =
          i == aEnd ? 1 : j == bEnd ? -1 : a.cell(i).comparePath(slots.pathType(slot), b.cell(j));
      Cell cell;
      if (order != 0) {
        cell = order < 0 ? a.cell(i++) : b.cell(j++);
      } else if (slots.isCounter(slot)) {
        cell = CounterShards.merge(a.cell(i++), b.cell(j++));
      } else {
        cell = Cell.winner(a.cell(i++), b.cell(j++));
      }
      if (cell.timestamp > deletion.timestamp()) {
        merged.add(cell);
      }
    }
    merged.endColumn();
  }
}
