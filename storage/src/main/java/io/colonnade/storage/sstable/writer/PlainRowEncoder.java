package io.colonnade.storage.sstable.writer;

import static io.colonnade.storage.table.CellSink.NO_TTL;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.VarInt;
import io.colonnade.storage.sstable.ByteOutput;
import io.colonnade.storage.sstable.FileHeader;
import io.colonnade.storage.sstable.RowFlags;
import io.colonnade.storage.sstable.SerializationHeader;

/**
 * Encodes the rows that {@link PlainRowSink} describes in one pass, straight into Data.db. It
 * produces the same bytes as {@link RowEncoder}, which handles every row with a null or an empty
 * value.
 */
final class PlainRowEncoder {
  /** The flags, the clustering's header, and five vints. */
  private static final int MAX_ROW_FRAMING = 2 + 5 * VarInt.MAX_SIZE;

  private final int[] clusteringLengths;
  private final int[] cellLengths;
  private final long timestampBase;
  private final boolean applies;

  PlainRowEncoder(FileHeader header) {
    clusteringLengths = RowEncoder.fixedLengths(header.schema().clustering());
    cellLengths = RowEncoder.fixedLengths(header.regulars());
    timestampBase = header.timestampBase();
    applies =
        clusteringLengths.length <= ClusteringEncoder.BLOCK
            && header.regulars().stream().noneMatch(column -> column.type().isMultiCell());
  }

  int columnCount() {
    return cellLengths.length;
  }

  /** Writes a row unless it is not plain or might take {@code room} bytes or more. */
  boolean write(
      ByteOutput output,
      long room,
      long previousSize,
      byte[] bytes,
      int[] offsets,
      int[] lengths,
      int firstRegular,
      long timestamp,
      int ttl,
      long expiry) {
    int keySize = sizeOf(clusteringLengths, lengths, 0);
    int valuesSize = sizeOf(cellLengths, lengths, firstRegular);
    int cellsSize = valuesSize + cellLengths.length;
    if (!applies
        || keySize < 0
        || valuesSize < 0
        || MAX_ROW_FRAMING + keySize + cellsSize >= room) {
      return false;
    }
    boolean expiring = ttl != NO_TTL;
    long time = timestamp - timestampBase;
    long expiryTime = expiry - SerializationHeader.DELETION_TIME_EPOCH;
    int markerSize =
        VarInt.sizeOf(time) + (expiring ? VarInt.sizeOf(ttl) + VarInt.sizeOf(expiryTime) : 0);

    int at = output.reserve(MAX_ROW_FRAMING + keySize + cellsSize);
    byte[] out = output.bytes();
    out[at++] =
        (byte)
            (RowFlags.HAS_TIMESTAMP | RowFlags.HAS_ALL_COLUMNS | (expiring ? RowFlags.HAS_TTL : 0));
    out[at++] = 0;
    for (int i = 0; i < clusteringLengths.length; i++) {
      at = putValue(out, at, clusteringLengths[i], bytes, offsets[i], lengths[i]);
    }
    at = VarInt.put(out, at, (long) VarInt.sizeOf(previousSize) + markerSize + cellsSize);
    at = VarInt.put(out, at, previousSize);
    at = VarInt.put(out, at, time);
    int cellFlags = RowFlags.CELL_USES_ROW_TIMESTAMP;
    if (expiring) {
      at = VarInt.put(out, VarInt.put(out, at, ttl), expiryTime);
      cellFlags |= RowFlags.CELL_IS_EXPIRING | RowFlags.CELL_USES_ROW_TTL;
    }
    for (int i = 0; i < cellLengths.length; i++) {
      out[at++] = (byte) cellFlags;
      int field = firstRegular + i;
      at = putValue(out, at, cellLengths[i], bytes, offsets[field], lengths[field]);
    }
    output.truncate(at);
    return true;
  }

  /** The encoded size of some values, or -1 if one is null, empty or not of its fixed length. */
  private static int sizeOf(int[] fixedLengths, int[] lengths, int first) {
    int size = 0;
    for (int i = 0; i < fixedLengths.length; i++) {
      int length = lengths[first + i];
      if (length <= 0 || (fixedLengths[i] != length && fixedLengths[i] != CqlType.VARIABLE)) {
        return -1;
      }
      size += fixedLengths[i] == length ? length : length + VarInt.sizeOf(length);
    }
    return size;
  }

  private static int putValue(
      byte[] out, int at, int fixedLength, byte[] bytes, int offset, int length) {
    int start = fixedLength == length ? at : VarInt.put(out, at, length);
    BigEndian.copy(bytes, offset, out, start, length);
    return start + length;
  }
}
