package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.table.Cell;
import java.util.Arrays;

/** The cells of a row, grouped by column in slot order. Empty columns are left out. */
public final class RowCells {
  private int[] slots = new int[0];
  private int[] ends = new int[0];
  private Tombstone[] deletions = new Tombstone[0];
  private int columns;

  /** These are the objects in {@link #owned} or, after a merge, those of another row. */
  private Cell[] cells = new Cell[0];

  private Cell[] owned = new Cell[0];
  private int count;

  public void clear() {
    columns = 0;
    count = 0;
  }

  public int columns() {
    return columns;
  }

  public int slot(int column) {
    return slots[column];
  }

  public int start(int column) {
    return column == 0 ? 0 : ends[column - 1];
  }

  public int end(int column) {
    return ends[column];
  }

  public Tombstone deletion(int column) {
    return deletions[column];
  }

  public Cell cell(int index) {
    return cells[index];
  }

  /** Opens a column and returns its deletion, which is none until the caller sets it. */
  public Tombstone startColumn(int slot) {
    if (columns == slots.length) {
      int capacity = Math.max(4, columns * 2);
      slots = Arrays.copyOf(slots, capacity);
      ends = Arrays.copyOf(ends, capacity);
      deletions = Arrays.copyOf(deletions, capacity);
      for (int i = columns; i < capacity; i++) {
        deletions[i] = new Tombstone();
      }
    }
    slots[columns] = slot;
    deletions[columns].clear();
    return deletions[columns];
  }

  /** Closes the open column, or forgets it if it got neither a cell nor a deletion. */
  public void endColumn() {
    if (count > start(columns) || deletions[columns].exists()) {
      ends[columns++] = count;
    }
  }

  /** A free cell. The caller fills it, and calls {@link #add} if it is to be kept. */
  Cell spare() {
    reserve();
    return owned[count];
  }

  public void add(Cell cell) {
    reserve();
    // Storing a reference costs a write barrier, and a decoded row's cells are there already.
    if (cells[count] != cell) {
      cells[count] = cell;
    }
    count++;
  }

  public boolean hasLiveCell(long now) {
    for (int i = 0; i < count; i++) {
      if (cells[i].isLive(now)) {
        return true;
      }
    }
    return false;
  }

  /** Becomes a copy of another row that stays valid when the files' windows move. */
  public void copy(RowCells other) {
    clear();
    for (int column = 0; column < other.columns; column++) {
      startColumn(other.slots[column]).set(other.deletions[column]);
      for (int i = other.start(column); i < other.end(column); i++) {
        Cell copy = spare();
        copy(other.cells[i], copy);
        add(copy);
      }
      endColumn();
    }
  }

  private static void copy(Cell from, Cell to) {
    int pathLength = Math.max(0, from.pathLength);
    if (to.bytes.length < pathLength + from.valueLength) {
      to.bytes = new byte[pathLength + from.valueLength];
    }
    System.arraycopy(from.bytes, from.pathOffset, to.bytes, 0, pathLength);
    System.arraycopy(from.bytes, from.valueOffset, to.bytes, pathLength, from.valueLength);
    to.timestamp = from.timestamp;
    to.ttl = from.ttl;
    to.expiry = from.expiry;
    to.pathOffset = 0;
    to.pathLength = from.pathLength;
    to.valueOffset = pathLength;
    to.valueLength = from.valueLength;
  }

  private void reserve() {
    if (count == cells.length) {
      int capacity = Math.max(4, count * 2);
      cells = Arrays.copyOf(cells, capacity);
      owned = Arrays.copyOf(owned, capacity);
      for (int i = count; i < capacity; i++) {
        owned[i] = new Cell();
      }
    }
  }
}
