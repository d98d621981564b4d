package io.colonnade.storage.sstable.decoder;

import static io.colonnade.storage.sstable.RowFlags.BITMAP_COLUMNS;
import static io.colonnade.storage.sstable.RowFlags.HAS_ALL_COLUMNS;
import static io.colonnade.storage.sstable.RowFlags.HAS_COLUMN_DELETIONS;
import static io.colonnade.storage.sstable.RowFlags.HAS_TIMESTAMP;
import static io.colonnade.storage.sstable.RowFlags.HAS_TTL;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.VarInt;
import io.colonnade.storage.sstable.decoder.FileLayout.Stored;
import io.colonnade.storage.table.Cell;
import java.util.Arrays;

/** Finds the {@link PlainRows} ahead of a cursor by their sizes, without decoding their cells. */
final class RowFinder {
  private static final int PLAIN_ROW = HAS_TIMESTAMP | HAS_ALL_COLUMNS;
  private static final int PLAIN_FLAGS = PLAIN_ROW | HAS_TTL | HAS_COLUMN_DELETIONS;

  /** Where each row starts in the window, and where the last one ends. */
  final int[] starts;

  /** Where each row's next cell is; {@link CellFinder} moves these on. */
  final int[] cursors;

  /** The timestamp of each row's marker or, if it has none, of its first cell. */
  final long[] timestamps;

  /** Each row's bitmap of missing columns; stale unless {@link #anyMissing}. */
  final long[] missingColumns;

  private final DataWindow window;
  private final RowDecoder decoder;
  private final int[] clusteringLengths;
  private final Stored[] columns;
  private final boolean needsMarkers;
  private final long now;
  private final RowMarker marker = new RowMarker();
  private final Cell firstCell = new Cell();

  /** The size of a clustering with its header, or {@link CqlType#VARIABLE}. */
  private final int clusteringBytes;

  private boolean anyMissing;

  RowFinder(RowCursor cursor, Projection projection, int capacity) {
    now = projection.now();
    needsMarkers = now == Projection.RAW;
    window = cursor.window();
    decoder = cursor.decoder();
    clusteringLengths = cursor.layout().clusteringLengths();
    columns = cursor.layout().regulars();
    clusteringBytes =
        Arrays.stream(clusteringLengths).anyMatch(length -> length == CqlType.VARIABLE)
            ? CqlType.VARIABLE
            : Arrays.stream(clusteringLengths).sum() + Math.min(1, clusteringLengths.length);
    starts = new int[capacity + 1];
    cursors = new int[capacity];
    timestamps = new long[capacity];
    missingColumns = new long[capacity];
  }

  boolean anyMissing() {
    return anyMissing;
  }

  /** Finds up to {@code budget} rows newer than {@code hidden}, and returns how many. */
  int find(int budget, long hidden) {
    byte[] bytes = window.bytes();
    int limit = window.limit();
    long minTimestamp = decoder.minTimestamp();
    int clusteringBytes = this.clusteringBytes;
    int[] starts = this.starts;
    int[] cursors = this.cursors;
    long[] timestamps = this.timestamps;
    anyMissing = false;
    int start = window.position();
    int row = 0;
    for (int rows = budget; row < rows && start < limit; row++) {
      int flags = bytes[start];
      if ((flags & ~PLAIN_FLAGS) != 0 || (clusteringBytes != 0 && bytes[start + 1] != 0)) {
        break;
      }
      int at =
          clusteringBytes == CqlType.VARIABLE
              ? skipClustering(bytes, start + 2, limit)
              : start + 1 + clusteringBytes;
      if (at >= limit) {
        break;
      }
      long size = VarInt.get(bytes, at);
      at += bytes[at] >= 0 ? 1 : VarInt.sizeAt(bytes[at]);
      if (size < 0 || size > limit - at) {
        break;
      }
      int end = at + (int) size;
      at += VarInt.sizeAt(bytes[at]);
      long timestamp;
      if (flags == PLAIN_ROW) {
        timestamp = minTimestamp + VarInt.get(bytes, at);
        at += VarInt.sizeAt(bytes[at]);
      } else {
        at = readHeader(flags, at, end, row);
        timestamp = marker.timestamp();
      }
      if (timestamp <= hidden || at > end) {
        break;
      }
      starts[row] = start;
      cursors[row] = at;
      timestamps[row] = timestamp;
      if ((flags & HAS_ALL_COLUMNS) != 0 && clusteringBytes > 0 && size < Byte.MAX_VALUE) {
        row = findLikeRows(row, end - start, budget, hidden);
        end += starts[row] - start;
      }
      start = end;
    }
    starts[row] = start;
    return row;
  }

  /**
   * Finds the rows after {@code model} that have exactly its size and layout, and returns the last.
   * Their offsets do not depend on their content, so the processor can work on several at once.
   */
  private int findLikeRows(int model, int stride, int budget, long hidden) {
    byte[] bytes = window.bytes();
    long[] timestamps = this.timestamps;
    int start = starts[model];
    int toSizes = 1 + clusteringBytes;
    int toCells = cursors[model] - start;
    short flags = BigEndian.getShort(bytes, start);
    boolean marked = (bytes[start] & HAS_TIMESTAMP) != 0;
    boolean expires = (bytes[start] & HAS_TTL) != 0;
    // Next come two sizes, the first cell's flags if there is no marker, a timestamp, a TTL and an
    // expiry.
    int toTimestamp = toSizes + (marked ? 2 : 3);
    int timestampSize = VarInt.sizeAt(bytes[start + toTimestamp]);
    int toTtl = toTimestamp + timestampSize;
    int ttlSize = expires ? VarInt.sizeAt(bytes[start + toTtl]) : 0;
    int sizes = BigEndian.getInt(bytes, start + toSizes);
    if ((sizes & (marked ? 0x8080_0000 : 0x8080_FF00)) != 0
        || timestampSize >= VarInt.MAX_SIZE
        || ttlSize > VarInt.sizeOf(Integer.MAX_VALUE)) {
      return model;
    }
    // These must all equal the model's, except that the previous row's size and the timestamp
    // need only have the same length.
    int lengthBits = (0xFF00 >> timestampSize) & 0xFF;
    int mask = 0xFF80_0000 | (marked ? lengthBits << 8 : 0xFF00 | lengthBits);
    long ttl = BigEndian.getLong(bytes, start + toTtl);
    long ttlMask = ~(-1L >>> (Byte.SIZE * ttlSize + toCells - toTtl - ttlSize));
    long floor = marked ? hidden : Math.max(hidden, columns[0].dropTime());
    long minTimestamp = decoder.minTimestamp();
    int rows = Math.min(budget, model + (window.limit() - start) / stride);
    int row = model + 1;
    for (; row < rows; row++) {
      start += stride;
      long delta = BigEndian.getLong(bytes, start + toTimestamp) << timestampSize;
      long timestamp = minTimestamp + (delta >>> (Long.SIZE - 7 * timestampSize));
      if (BigEndian.getShort(bytes, start) != flags
          || ((BigEndian.getInt(bytes, start + toSizes) ^ sizes) & mask) != 0
          || timestamp <= floor) {
        break;
      }
      if (expires
          && (((BigEndian.getLong(bytes, start + toTtl) ^ ttl) & ttlMask) != 0
              || decoder.seconds(VarInt.get(bytes, start + toTtl + ttlSize)) <= now)) {
        break;
      }
      timestamps[row] = timestamp;
    }
    spaceEvenly(starts, model, row, stride);
    spaceEvenly(cursors, model, row, stride);
    return row - 1;
  }

  private static void spaceEvenly(int[] offsets, int first, int end, int stride) {
    for (int row = first, offset = offsets[first]; row < end; row++, offset += stride) {
      offsets[row] = offset;
    }
  }

  /**
   * The offset after the clustering values, or the limit if one is empty or not whole in the
   * window.
   */
  private int skipClustering(byte[] bytes, int from, int limit) {
    int at = from;
    for (int fixedLength : clusteringLengths) {
      long length = fixedLength;
      if (fixedLength == CqlType.VARIABLE && at < limit) {
        length = VarInt.get(bytes, at);
        at += VarInt.sizeAt(bytes[at]);
      }
      if (length <= 0 || length > limit - at) {
        return limit;
      }
      at += (int) length;
    }
    return at;
  }

  /**
   * Reads the marker and the bitmap of missing columns. Returns the offset of the cells, or an
   * offset past the row's end if the row is not plain.
   */
  private int readHeader(int flags, int at, int end, int row) {
    boolean all = (flags & HAS_ALL_COLUMNS) != 0;
    if (!all && columns.length >= BITMAP_COLUMNS) {
      return end + 1;
    }
    decoder.moveTo(at, end);
    decoder.readMarker(flags, marker);
    long missing = all ? 0 : decoder.varInt();
    int cells = decoder.offset();
    if (!marker.exists() && !needsMarkers) {
      markByFirstCell(Long.numberOfTrailingZeros(~missing));
    }
    if (!marker.isLive(now)) {
      return end + 1;
    }
    if (!all) {
      if (!anyMissing) {
        Arrays.fill(missingColumns, 0);
        anyMissing = true;
      }
      missingColumns[row] = missing;
    }
    return cells;
  }

  /**
   * Lets a live first cell stand in for the marker that an UPDATE does not write. This is safe in a
   * merge. Take the earliest column that any plain version of the row has: it is the first cell of
   * every version that has it, so it is live in all of them, and the merged row is live too.
   */
  private void markByFirstCell(int index) {
    if (index < columns.length
        && columns[index].slot() != ColumnSlots.NONE
        && !columns[index].multiCell()) {
      decoder.readCell(columns[index], marker, firstCell);
      if (firstCell.isLive(now) && firstCell.timestamp > columns[index].dropTime()) {
        marker.set(firstCell.timestamp, firstCell.ttl, firstCell.expiry);
      }
    }
  }
}
