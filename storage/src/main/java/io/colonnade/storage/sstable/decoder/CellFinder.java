package io.colonnade.storage.sstable.decoder;

import static io.colonnade.storage.sstable.RowFlags.CELL_IS_EMPTY;
import static io.colonnade.storage.sstable.RowFlags.CELL_IS_EXPIRING;
import static io.colonnade.storage.sstable.RowFlags.CELL_USES_ROW_TIMESTAMP;
import static io.colonnade.storage.sstable.RowFlags.CELL_USES_ROW_TTL;
import static io.colonnade.storage.sstable.RowFlags.HAS_COLUMN_DELETIONS;

import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.VarInt;
import io.colonnade.storage.sstable.decoder.FileLayout.Stored;
import io.colonnade.storage.table.Cell;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Finds the values in the rows that a {@link RowFinder} found, in one tight pass a column. Columns
 * after the last that is read are never looked at.
 */
public final class CellFinder {
  /**
   * A row's flag: it lacks all or part of a column that is read, so an older version may add to it.
   */
  static final byte PARTIAL = 1;

  /** A row's flag: a cell that is read has its own timestamp or TTL, or is dead. */
  public static final byte IRREGULAR = 2;

  private static final int EXPIRES_WITH_ROW =
      CELL_USES_ROW_TIMESTAMP | CELL_USES_ROW_TTL | CELL_IS_EXPIRING;

  /**
   * One for each of the projection's block columns, and a last one for columns that are skipped.
   */
  final ColumnOffsets[] blockColumns;

  final byte[] traits;

  private final RowFinder rows;
  private final int[] starts;
  private final int[] cursors;
  private final long[] timestamps;
  private final DataWindow window;
  private final RowDecoder decoder;
  private final Projection projection;
  private final int[] clusteringLengths;
  private final Stored[] columns;
  private final int columnsToRead;
  private final boolean lacksColumns;
  private final RowMarker marker = new RowMarker();
  private final Cell cell = new Cell();
  private final Tombstone deletion = new Tombstone();
  private int count;

  CellFinder(RowCursor cursor, Projection projection, RowFinder rows) {
    this.rows = rows;
    this.projection = projection;
    starts = rows.starts;
    cursors = rows.cursors;
    timestamps = rows.timestamps;
    window = cursor.window();
    decoder = cursor.decoder();
    clusteringLengths = cursor.layout().clusteringLengths();
    columns = cursor.layout().regulars();
    traits = new byte[cursors.length];
    blockColumns = new ColumnOffsets[projection.blockColumns() + 1];
    boolean collections = Arrays.stream(columns).anyMatch(Stored::multiCell);
    Arrays.setAll(
        blockColumns,
        index -> new ColumnOffsets(cursors.length, projection.readsWriteTimes(), collections));
    int[] read =
        IntStream.range(0, columns.length)
            .filter(i -> projection.blockColumnOfSlot(columns[i].slot()) != ColumnSlots.NONE)
            .toArray();
    columnsToRead = read.length == 0 ? 0 : read[read.length - 1] + 1;
    lacksColumns = clusteringLengths.length + read.length < projection.blockColumns();
  }

  /** Finds the values in the first rows. Columns that the file lacks stay absent. */
  void find(int rowCount, long deletedUpTo) {
    count = rowCount;
    Arrays.fill(traits, 0, count, lacksColumns ? PARTIAL : 0);
    for (int i = 0; i < clusteringLengths.length; i++) {
      findClustering(i);
    }
    for (int i = 0; i < columnsToRead; i++) {
      if (columns[i].multiCell()) {
        findCollections(i, deletedUpTo);
      } else {
        findCells(i, deletedUpTo);
      }
    }
  }

  private void findClustering(int column) {
    byte[] bytes = window.bytes();
    ColumnOffsets values = blockColumns[column];
    int fixedLength = clusteringLengths[column];
    if (column == 0) {
      for (int row = 0; row < count; row++) {
        values.offsets[row] = starts[row] + 2;
      }
    } else {
      ColumnOffsets previous = blockColumns[column - 1];
      for (int row = 0; row < count; row++) {
        values.offsets[row] = previous.offsets[row] + previous.lengths[row];
      }
    }
    values.width = fixedLength;
    if (fixedLength != CqlType.VARIABLE) {
      Arrays.fill(values.lengths, 0, count, fixedLength);
      return;
    }
    for (int row = 0; row < count; row++) {
      int at = values.offsets[row];
      values.lengths[row] = (int) VarInt.get(bytes, at);
      values.offsets[row] = at + VarInt.sizeAt(bytes[at]);
    }
  }

  private void findCells(int index, long deletedUpTo) {
    Stored column = columns[index];
    ColumnOffsets values = offsetsOf(column);
    boolean read = values != blockColumns[blockColumns.length - 1];
    if (read && projection.readsWriteTimes()) {
      System.arraycopy(timestamps, 0, values.timestamps, 0, count);
    }
    byte[] bytes = window.bytes();
    int[] cursors = this.cursors;
    int[] starts = this.starts;
    int[] offsets = values.offsets;
    int[] lengths = values.lengths;
    int fixedLength = column.fixedLength();
    long missingBit = rows.anyMissing() ? 1L << index : 0;
    values.width = fixedLength;
    int first = missingBit == 0 && fixedLength >= 0 ? findFixedCells(values, fixedLength) : 0;
    for (int row = first, end = count; row < end; row++) {
      if (missingBit != 0 && (rows.missingColumns[row] & missingBit) != 0) {
        lengths[row] = ColumnOffsets.ABSENT;
        values.width = ColumnOffsets.ABSENT;
        traits[row] |= read ? PARTIAL : 0;
        continue;
      }
      int at = cursors[row];
      int flags = bytes[at++];
      boolean regular = sharesRowTimes(flags);
      if (flags == 0) {
        // UPDATE leaves no marker, so each of its cells repeats the timestamp.
        regular = decoder.minTimestamp() + VarInt.get(bytes, at) == timestamps[row];
        at += VarInt.sizeAt(bytes[at]);
      }
      long length = fixedLength;
      if (fixedLength == CqlType.VARIABLE) {
        length = VarInt.get(bytes, at);
        at += VarInt.sizeAt(bytes[at]);
      }
      if (regular && length >= 0 && length <= starts[row + 1] - at) {
        offsets[row] = at;
        lengths[row] = (int) length;
        cursors[row] = at + (int) length;
      } else {
        findIrregularCell(column, values, row, Math.max(deletedUpTo, column.dropTime()));
        traits[row] |= read ? IRREGULAR : 0;
      }
    }
  }

  /**
   * Handles the commonest case, fixed-length cells with the row's times, in a loop without calls.
   * Returns the first row that needs the general loop.
   */
  private int findFixedCells(ColumnOffsets values, int length) {
    byte[] bytes = window.bytes();
    int[] cursors = this.cursors;
    int[] starts = this.starts;
    int[] offsets = values.offsets;
    int flags = bytes[cursors[0]];
    int row = 0;
    for (int end = sharesRowTimes(flags) ? count : 0; row < end; row++) {
      int at = cursors[row] + 1;
      if (bytes[at - 1] != flags || length > starts[row + 1] - at) {
        break;
      }
      offsets[row] = at;
      cursors[row] = at + length;
    }
    Arrays.fill(values.lengths, 0, row, length);
    return row;
  }

  private static boolean sharesRowTimes(int flags) {
    return flags == CELL_USES_ROW_TIMESTAMP || flags == EXPIRES_WITH_ROW;
  }

  private ColumnOffsets offsetsOf(Stored column) {
    int index = projection.blockColumnOfSlot(column.slot());
    return blockColumns[index == ColumnSlots.NONE ? blockColumns.length - 1 : index];
  }

  /** Decodes a row's next cell in full, and tells whether it is live. */
  private boolean readCell(Stored column, int row, long hidden) {
    // Any expiry in the future will do for the row's, since the row is known to be live.
    marker.set(timestamps[row], 1, projection.now() + 1);
    decoder.moveTo(cursors[row], starts[row + 1]);
    decoder.readCell(column, marker, cell);
    cursors[row] = decoder.offset();
    return cell.timestamp > hidden && cell.isLive(projection.now());
  }

  private void findCollections(int index, long deletedUpTo) {
    Stored column = columns[index];
    ColumnOffsets values = offsetsOf(column);
    boolean read = values != blockColumns[blockColumns.length - 1];
    long missingBit = rows.anyMissing() ? 1L << index : 0;
    long hidden = Math.max(deletedUpTo, column.dropTime());
    values.width = ColumnOffsets.ABSENT;
    values.elements.clear();
    for (int row = 0; row < count; row++) {
      byte trait = PARTIAL;
      if ((rows.missingColumns[row] & missingBit) == 0) {
        trait = findCollection(column, values, row, hidden);
      } else {
        values.lengths[row] = ColumnOffsets.ABSENT;
      }
      values.elements.endRow(row);
      traits[row] |= read ? trait : 0;
    }
  }

  /**
   * Returns the row's flags. A collection is not {@link #PARTIAL} if it was assigned whole, because
   * an assignment deletes all older cells.
   */
  private byte findCollection(Stored column, ColumnOffsets values, int row, long hiddenInRow) {
    decoder.moveTo(cursors[row], starts[row + 1]);
    deletion.clear();
    if ((window.bytes()[starts[row]] & HAS_COLUMN_DELETIONS) != 0) {
      decoder.readDeletion(deletion);
    }
    int cells = decoder.length();
    values.offsets[row] = decoder.offset();
    cursors[row] = decoder.offset();
    long hidden = Math.max(hiddenInRow, deletion.timestamp());
    int found = timestamps[row] > hidden ? findRegularElements(values.elements, row, cells) : 0;
    for (int i = found; i < cells; i++) {
      if (readCell(column, row, hidden)) {
        values.elements.add(cell.pathOffset, cell.pathLength, cell.valueOffset, cell.valueLength);
      }
    }
    values.lengths[row] = cursors[row] - values.offsets[row];
    if (found < cells || timestamps[row] <= hidden) {
      return IRREGULAR;
    }
    return deletion.timestamp() == timestamps[row] - 1 ? 0 : PARTIAL;
  }

  /** Takes cells as long as they share the row's times, and returns how many. */
  private int findRegularElements(ElementOffsets elements, int row, int cells) {
    byte[] bytes = window.bytes();
    int at = cursors[row];
    int end = starts[row + 1];
    int found = 0;
    for (; found < cells && sharesRowTimes(bytes[at] & ~CELL_IS_EMPTY); found++) {
      long pathLength = VarInt.get(bytes, at + 1);
      int path = at + 1 + VarInt.sizeAt(bytes[at + 1]);
      if (pathLength < 0 || pathLength > end - path) {
        break;
      }
      int value = path + (int) pathLength;
      long length = 0;
      if ((bytes[at] & CELL_IS_EMPTY) == 0) {
        length = VarInt.get(bytes, value);
        value += VarInt.sizeAt(bytes[value]);
      }
      if (length < 0 || length > end - value) {
        break;
      }
      elements.add(path, (int) pathLength, value, (int) length);
      at = value + (int) length;
    }
    cursors[row] = at;
    return found;
  }

  private void findIrregularCell(Stored column, ColumnOffsets values, int row, long hidden) {
    boolean live = readCell(column, row, hidden);
    values.offsets[row] = cell.valueOffset;
    values.lengths[row] = live ? cell.valueLength : ColumnOffsets.ABSENT;
    if (values.lengths[row] != values.width) {
      values.width = ColumnOffsets.ABSENT;
    }
    if (projection.readsWriteTimes()) {
      values.timestamps[row] = cell.timestamp;
    }
  }
}
