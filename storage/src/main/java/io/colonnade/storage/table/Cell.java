package io.colonnade.storage.table;

import java.util.Arrays;

/**
 * A view of one cell, reused for the next. Its fields are bare because decoders fill them for every
 * cell of a table. A tombstone has an expiry, which is when it was written, and no TTL. A counter's
 * value is its list of shards when it comes from files, and its 8-byte total from a cluster.
 */
public final class Cell {
  public long timestamp;
  public int ttl;
  public long expiry = CellSink.NEVER;

  /** Holds the path and the value. */
  public byte[] bytes = new byte[0];

  public int pathOffset;

  /** Negative unless the column is multi-cell. */
  public int pathLength = -1;

  public int valueOffset;
  public int valueLength;

  public boolean isTombstone() {
    return ttl == CellSink.NO_TTL && expiry != CellSink.NEVER;
  }

  public boolean isLive(long nowSeconds) {
    return expiry == CellSink.NEVER || (ttl != CellSink.NO_TTL && nowSeconds < expiry);
  }

  /**
   * The version of a cell that Cassandra keeps. The clock plays no part: an expired cell competes
   * as the expiring cell that it was.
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
    int byValue =
        Arrays.compareUnsigned(
            a.bytes,
            a.valueOffset,
            a.valueOffset + a.valueLength,
            b.bytes,
            b.valueOffset,
            b.valueOffset + b.valueLength);
    return byValue >= 0 ? a : b;
  }
}
