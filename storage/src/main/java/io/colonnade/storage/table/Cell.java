package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ValueOrder;
import java.util.Arrays;

/**
 * A view of one cell, which is reused for the next cell. The fields are public because decoders
 * fill them for every cell of a table.
 *
 * <p>A tombstone has no TTL, and its expiry is the second at which it was written. A counter's
 * value is its list of shards when it comes from files, and its 8-byte total when it comes from a
 * cluster.
 */
public final class Cell {
  public long timestamp;
  public int ttl;
  public long expiry = CellSink.NEVER;

  /** The array that holds the path and the value. */
  public byte[] bytes = new byte[0];

  public int pathOffset;

  /** Negative unless the column is multi-cell. */
  public int pathLength = -1;

  public int valueOffset;
  public int valueLength;

  /** A copy with an array of its own, which holds the path and then the value. */
  public Cell copy() {
    Cell copy = new Cell();
    copy.timestamp = timestamp;
    copy.ttl = ttl;
    copy.expiry = expiry;
    copy.pathLength = pathLength;
    copy.valueOffset = Math.max(0, pathLength);
    copy.valueLength = Math.max(0, valueLength);
    copy.bytes = new byte[copy.valueOffset + copy.valueLength];
    if (pathLength > 0) {
      System.arraycopy(bytes, pathOffset, copy.bytes, 0, pathLength);
    }
    if (valueLength > 0) {
      System.arraycopy(bytes, valueOffset, copy.bytes, copy.valueOffset, valueLength);
    }
    return copy;
  }

  public boolean isTombstone() {
    return ttl == CellSink.NO_TTL && expiry != CellSink.NEVER;
  }

  public boolean isLive(long nowSeconds) {
    return expiry == CellSink.NEVER || (ttl != CellSink.NO_TTL && nowSeconds < expiry);
  }

  /**
   * Returns the version of a cell that Cassandra keeps. The current time plays no part: a cell that
   * has expired is compared as an expiring cell, not as a tombstone.
   */
  public static Cell winner(Cell a, Cell b) {
    if (a.timestamp != b.timestamp) {
      return a.timestamp > b.timestamp ? a : b;
    }
    if ((a.expiry == CellSink.NEVER) != (b.expiry == CellSink.NEVER)) {
      return b.expiry == CellSink.NEVER ? a : b;
    }
    if (a.isTombstone() != b.isTombstone()) {
      return a.isTombstone() ? a : b;
    }
    if (a.expiry != b.expiry) {
      return a.expiry > b.expiry ? a : b;
    }
    if (a.ttl != b.ttl) {
      return a.ttl < b.ttl ? a : b;
    }
    return a.compareValue(b) >= 0 ? a : b;
  }

  /** Compares the paths of two cells of a multi-cell column. */
  public int comparePath(CqlType pathType, Cell other) {
    return ValueOrder.compare(
        pathType, bytes, pathOffset, pathLength, other.bytes, other.pathOffset, other.pathLength);
  }

  /** Compares the values as unsigned bytes. */
  public int compareValue(Cell other) {
    return Arrays.compareUnsigned(
        bytes,
        valueOffset,
        valueOffset + valueLength,
        other.bytes,
        other.valueOffset,
        other.valueOffset + other.valueLength);
  }
}
