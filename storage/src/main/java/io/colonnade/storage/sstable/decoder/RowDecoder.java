package io.colonnade.storage.sstable.decoder;

import static io.colonnade.storage.sstable.RowFlags.BITMAP_COLUMNS;
import static io.colonnade.storage.sstable.RowFlags.CELL_IS_DELETED;
import static io.colonnade.storage.sstable.RowFlags.CELL_IS_EMPTY;
import static io.colonnade.storage.sstable.RowFlags.CELL_IS_EXPIRING;
import static io.colonnade.storage.sstable.RowFlags.CELL_USES_ROW_TIMESTAMP;
import static io.colonnade.storage.sstable.RowFlags.CELL_USES_ROW_TTL;
import static io.colonnade.storage.sstable.RowFlags.HAS_ALL_COLUMNS;
import static io.colonnade.storage.sstable.RowFlags.HAS_COLUMN_DELETIONS;
import static io.colonnade.storage.sstable.RowFlags.HAS_DELETION;
import static io.colonnade.storage.sstable.RowFlags.HAS_TIMESTAMP;
import static io.colonnade.storage.sstable.RowFlags.HAS_TTL;

import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.VarInt;
import io.colonnade.storage.sstable.SerializationHeader;
import io.colonnade.storage.sstable.decoder.FileLayout.Stored;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import java.util.Arrays;

/** Decodes the body of a row or a range marker that lies whole in a window. */
final class RowDecoder {
  private final DataWindow window;
  private final long minTimestamp;
  private final long minDeletionTime;
  private final int minTtl;
  private final Tombstone skippedDeletion = new Tombstone();

  private byte[] bytes = new byte[0];
  private int at;
  private int end;
  private boolean[] present = new boolean[0];

  RowDecoder(DataWindow window, SerializationHeader header) {
    this.window = window;
    minTimestamp = header.minTimestamp();
    minDeletionTime = header.minLocalDeletionTime();
    minTtl = header.minTtl();
  }

  long minTimestamp() {
    return minTimestamp;
  }

  /** Adds the header's minimum to a time. The sum wraps at 32 bits, and is unsigned. */
  long seconds(long delta) {
    return (minDeletionTime + delta) & 0xFFFF_FFFFL;
  }

  /** The offset in the window of what is read next. */
  int offset() {
    return at;
  }

  /** Moves to an offset in the window, inside a row that ends at {@code rowEnd}. */
  void moveTo(int offset, int rowEnd) {
    if (bytes != window.bytes()) {
      bytes = window.bytes();
    }
    at = offset;
    end = rowEnd;
  }

  void readMarker(int flags, RowMarker marker) {
    if ((flags & HAS_TIMESTAMP) == 0) {
      marker.clear();
    } else if ((flags & HAS_TTL) == 0) {
      marker.set(timestamp(), CellSink.NO_TTL, CellSink.NEVER);
    } else {
      marker.set(timestamp(), ttl(), seconds());
    }
  }

  void readRowDeletion(int flags, Tombstone deletion) {
    if ((flags & HAS_DELETION) == 0) {
      deletion.clear();
    } else {
      readDeletion(deletion);
    }
  }

  void readDeletion(Tombstone deletion) {
    deletion.set(timestamp(), seconds());
  }

  /**
   * Reads the cells that follow the row's deletion, without those that are hidden or dropped.
   *
   * @param marker this file's marker of the row, whose times the cells may share
   * @param inForce the greatest deletion over the whole row
   * @param lastSlot later columns are not needed
   */
  void readCells(
      int flags,
      Stored[] columns,
      RowMarker marker,
      Tombstone inForce,
      int lastSlot,
      RowCells row) {
    row.clear();
    readPresence(flags, columns.length);
    for (int i = 0; i < columns.length; i++) {
      Stored column = columns[i];
      if (column.slot() > lastSlot) {
        return;
      }
      if (isPresent(flags, i)) {
        readColumn(flags, column, marker, inForce, row);
      }
    }
    requireEndOfRow();
  }

  /** Reads which columns the row has, unless its flags say that it has all. */
  void readPresence(int flags, int columns) {
    if ((flags & HAS_ALL_COLUMNS) == 0) {
      readColumnSubset(columns);
    }
  }

  boolean isPresent(int flags, int column) {
    return (flags & HAS_ALL_COLUMNS) != 0 || present[column];
  }

  void requireEndOfRow() {
    if (at != end) {
      throw window.corrupt("a row's cells do not fill it");
    }
  }

  void readCell(Stored column, RowMarker marker, Cell cell) {
    int flags = bytes[take(1)];
    cell.timestamp = (flags & CELL_USES_ROW_TIMESTAMP) != 0 ? marker.timestamp() : timestamp();
    if ((flags & CELL_USES_ROW_TTL) != 0) {
      cell.expiry = marker.expiry();
      cell.ttl = marker.ttl();
    } else {
      cell.expiry =
          (flags & (CELL_IS_DELETED | CELL_IS_EXPIRING)) != 0 ? seconds() : CellSink.NEVER;
      cell.ttl = (flags & CELL_IS_EXPIRING) != 0 ? ttl() : CellSink.NO_TTL;
    }
    if (cell.bytes != bytes) {
      cell.bytes = bytes;
    }
    cell.pathLength = column.multiCell() ? length() : -1;
    cell.pathOffset = take(Math.max(0, cell.pathLength));
    if ((flags & CELL_IS_EMPTY) != 0) {
      cell.valueLength = 0;
    } else {
      cell.valueLength = column.fixedLength() == CqlType.VARIABLE ? length() : column.fixedLength();
    }
    cell.valueOffset = take(cell.valueLength);
  }

  long varInt() {
    byte first = bytes[at];
    if (first >= 0) {
      take(1);
      return first;
    }
    return VarInt.get(bytes, take(VarInt.sizeAt(first)));
  }

  private void readColumn(
      int flags, Stored column, RowMarker marker, Tombstone inForce, RowCells row) {
    boolean kept = column.slot() != ColumnSlots.NONE;
    Tombstone deletion = kept ? row.startColumn(column.slot()) : skippedDeletion;
    long hidden = kept ? Math.max(inForce.timestamp(), column.dropTime()) : Long.MAX_VALUE;
    int cells = 1;
    if (column.multiCell()) {
      if ((flags & HAS_COLUMN_DELETIONS) != 0) {
        readDeletion(deletion);
        hidden = Math.max(hidden, deletion.timestamp());
        if (deletion.timestamp() <= column.dropTime() || !deletion.supersedes(inForce)) {
          deletion.clear();
        }
      }
      cells = length();
    }
    for (int i = 0; i < cells; i++) {
      Cell cell = row.spare();
      readCell(column, marker, cell);
      if (cell.timestamp > hidden) {
        row.add(cell);
      }
    }
    if (kept) {
      row.endColumn();
    }
  }

  /**
   * Reads a bitmap of the missing columns. If the header has 64 or more, it reads how many are
   * missing, then the numbers of the missing or of the present ones, whichever are fewer.
   */
  private void readColumnSubset(int columns) {
    if (present.length < columns) {
      present = new boolean[columns];
    }
    long missing = varInt();
    if (columns < BITMAP_COLUMNS) {
      if (missing >>> columns != 0) {
        throw window.corrupt("a row misses columns that the header lacks");
      }
      for (int i = 0; i < columns; i++) {
        present[i] = (missing & (1L << i)) == 0;
      }
      return;
    }
    boolean listsPresent = columns - missing < columns / 2;
    Arrays.fill(present, !listsPresent);
    for (long listed = listsPresent ? columns - missing : missing; listed != 0; listed--) {
      long column = varInt();
      if (column < 0 || column >= columns) {
        throw window.corrupt("a row names a column that the header lacks");
      }
      present[(int) column] = listsPresent;
    }
  }

  private long timestamp() {
    return minTimestamp + varInt();
  }

  private long seconds() {
    return seconds(varInt());
  }

  private int ttl() {
    int ttl = minTtl + (int) varInt();
    if (ttl < 0) {
      throw window.corrupt("a TTL is negative");
    }
    return ttl;
  }

  /** A length or a count, which cannot exceed the bytes left in the row. */
  int length() {
    long length = varInt();
    if (length < 0 || length > end - at) {
      throw window.corrupt("a value is longer than its row");
    }
    return (int) length;
  }

  private int take(int count) {
    if (count > end - at) {
      throw window.corrupt("a cell reaches past the end of its row");
    }
    at += count;
    return at - count;
  }
}
