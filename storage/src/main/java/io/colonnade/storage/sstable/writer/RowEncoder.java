package io.colonnade.storage.sstable.writer;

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
import static io.colonnade.storage.table.CellSink.NEVER;
import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;
import static io.colonnade.storage.table.CellSink.NO_TTL;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.VarInt;
import io.colonnade.storage.sstable.ByteOutput;
import io.colonnade.storage.sstable.RowFlags;
import io.colonnade.storage.sstable.SerializationHeader;
import io.colonnade.storage.table.Cell;
import java.util.List;

/**
 * Encodes either static or regular rows, in the layout of {@link RowFlags}. A row's header depends
 * on its cells, so they are buffered until the row ends.
 */
final class RowEncoder {
  private final Column[] columns;
  private final int[] fixedLengths;
  private final int firstMultiCell;
  private final long timestampBase;
  private final ByteOutput body = new ByteOutput();
  private final ByteOutput cells = new ByteOutput();

  // For each column that the row has: its number, where its cells start, and their count and
  // deletion.
  private final int[] present;
  private final int[] cellsStart;
  private final int[] cellCount;
  private final long[] deletionTimestamps;
  private final long[] deletionTimes;
  private int count;

  private int flags;
  private long rowTimestamp;
  private int rowTtl;
  private long rowExpiry;

  RowEncoder(List<Column> headerColumns, long timestampBase) {
    this.timestampBase = timestampBase;
    columns = headerColumns.toArray(Column[]::new);
    fixedLengths = fixedLengths(headerColumns);
    firstMultiCell =
        (int) headerColumns.stream().filter(column -> !column.type().isMultiCell()).count();
    present = new int[columns.length];
    cellsStart = new int[columns.length + 1];
    cellCount = new int[columns.length];
    deletionTimestamps = new long[columns.length];
    deletionTimes = new long[columns.length];
  }

  static int[] fixedLengths(List<Column> columns) {
    return columns.stream().mapToInt(column -> column.type().fixedLength()).toArray();
  }

  /** Writes a value, preceded by its length unless its type has a fixed one. */
  static void putValue(
      ByteOutput out, Column column, int fixedLength, byte[] bytes, int offset, int length) {
    if (fixedLength == CqlType.VARIABLE) {
      out.putVarInt(length);
    } else if (length != fixedLength) {
      throw new ColonnadeException(
          "Cannot write %d bytes to column %s, which is a %s"
              .formatted(length, column.name(), column.type().cql()));
    }
    out.put(bytes, offset, length);
  }

  /** Writes a deletion, with its times relative to the bases in the header. */
  void putDeletion(ByteOutput out, long timestamp, long deletedAt) {
    out.putVarInt(timestamp - timestampBase);
    putTime(out, timestamp == NO_TIMESTAMP ? Integer.MAX_VALUE : deletedAt);
  }

  void start(long timestamp, int ttl, long expiry, long deletionTimestamp, long deletedAt) {
    body.clear();
    cells.clear();
    count = 0;
    flags = 0;
    rowTimestamp = timestamp;
    rowTtl = timestamp == NO_TIMESTAMP ? NO_TTL : ttl;
    rowExpiry = expiry;
    if (timestamp != NO_TIMESTAMP) {
      flags |= HAS_TIMESTAMP;
      body.putVarInt(timestamp - timestampBase);
      if (ttl != NO_TTL) {
        flags |= HAS_TTL;
        body.putVarInt(ttl);
        putTime(body, expiry);
      }
    }
    if (deletionTimestamp != NO_TIMESTAMP) {
      flags |= HAS_DELETION;
      putDeletion(body, deletionTimestamp, deletedAt);
    }
  }

  void columnDeletion(Column column, long timestamp, long deletedAt) {
    int slot = slotOf(column);
    flags |= HAS_COLUMN_DELETIONS;
    deletionTimestamps[slot] = timestamp;
    deletionTimes[slot] = deletedAt;
  }

  void cell(Column column, Cell cell) {
    int slot = slotOf(column);
    int number = present[slot];
    boolean expiring = cell.ttl != NO_TTL;
    boolean ownTimestamp = cell.timestamp != rowTimestamp;
    boolean rowsTtl = expiring && cell.ttl == rowTtl && cell.expiry == rowExpiry;
    cells.putByte(
        (cell.isTombstone() ? CELL_IS_DELETED : 0)
            | (expiring ? CELL_IS_EXPIRING : 0)
            | (cell.valueLength <= 0 ? CELL_IS_EMPTY : 0)
            | (ownTimestamp ? 0 : CELL_USES_ROW_TIMESTAMP)
            | (rowsTtl ? CELL_USES_ROW_TTL : 0));
    if (ownTimestamp) {
      cells.putVarInt(cell.timestamp - timestampBase);
    }
    if (cell.expiry != NEVER && !rowsTtl) {
      putTime(cells, cell.expiry);
      if (expiring) {
        cells.putVarInt(cell.ttl);
      }
    }
    if (number >= firstMultiCell) {
      cellCount[slot]++;
      cells.putWithVarIntLength(cell.bytes, cell.pathOffset, cell.pathLength);
    }
    if (cell.valueLength > 0) {
      putValue(cells, column, fixedLengths[number], cell.bytes, cell.valueOffset, cell.valueLength);
    }
  }

  /** The flags of the row as it stands. */
  int flags() {
    return count == columns.length ? flags | HAS_ALL_COLUMNS : flags;
  }

  int columnCount() {
    return count;
  }

  /** Writes all that follows the clustering. */
  void finish(ByteOutput out, long previousSize) {
    if (count < columns.length) {
      putSubset();
    }
    cellsStart[count] = cells.size();
    int slot = count;
    while (slot > 0 && present[slot - 1] >= firstMultiCell) {
      slot--;
    }
    body.put(cells.bytes(), 0, cellsStart[slot]);
    for (; slot < count; slot++) {
      if ((flags & HAS_COLUMN_DELETIONS) != 0) {
        putDeletion(body, deletionTimestamps[slot], deletionTimes[slot]);
      }
      body.putVarInt(cellCount[slot]);
      body.put(cells.bytes(), cellsStart[slot], cellsStart[slot + 1] - cellsStart[slot]);
    }
    putSized(out, body, previousSize);
  }

  /**
   * Writes the body of a row or a range marker, preceded by its own size and the previous item's
   * size.
   */
  static void putSized(ByteOutput out, ByteOutput body, long previousSize) {
    out.putVarInt((long) body.size() + VarInt.sizeOf(previousSize));
    out.putVarInt(previousSize);
    out.put(body);
  }

  private int slotOf(Column column) {
    int last = count == 0 ? -1 : present[count - 1];
    if (last >= firstMultiCell && isColumn(last, column)) {
      return count - 1;
    }
    int number = last + 1;
    while (number < columns.length && !isColumn(number, column)) {
      number++;
    }
    if (number == columns.length) {
      throw new IllegalStateException("Column " + column.name() + " is unknown or out of order");
    }
    present[count] = number;
    cellsStart[count] = cells.size();
    cellCount[count] = 0;
    deletionTimestamps[count] = NO_TIMESTAMP;
    return count++;
  }

  private boolean isColumn(int number, Column column) {
    return columns[number].name().equals(column.name());
  }

  /**
   * Writes which columns the row has. Below 64 columns this is a bitmap of the missing ones.
   * Otherwise it is the count of missing columns, then the numbers of the present or the missing
   * ones, whichever are fewer.
   */
  private void putSubset() {
    if (columns.length < RowFlags.BITMAP_COLUMNS) {
      long missing = (1L << columns.length) - 1;
      for (int slot = 0; slot < count; slot++) {
        missing ^= 1L << present[slot];
      }
      body.putVarInt(missing);
      return;
    }
    body.putVarInt(columns.length - count);
    boolean listPresent = count < columns.length / 2;
    for (int number = 0, slot = 0; number < columns.length; number++) {
      boolean isPresent = slot < count && present[slot] == number;
      if (isPresent) {
        slot++;
      }
      if (isPresent == listPresent) {
        body.putVarInt(number);
      }
    }
  }

  private static void putTime(ByteOutput out, long seconds) {
    out.putVarInt(seconds - SerializationHeader.DELETION_TIME_EPOCH);
  }
}
