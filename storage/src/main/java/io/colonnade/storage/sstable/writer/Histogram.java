package io.colonnade.storage.sstable.writer;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.sstable.ByteOutput;
import java.util.Arrays;

/** Cassandra's estimated histogram: each bucket's bound is a fifth above the last. */
final class Histogram {
  private final long[] bounds;
  private final long[] counts;

  Histogram(int buckets) {
    bounds = new long[buckets];
    counts = new long[buckets + 1];
    bounds[0] = 1;
    for (int i = 1; i < buckets; i++) {
      bounds[i] = Math.max(bounds[i - 1] + 1, Math.round(bounds[i - 1] * 1.2));
    }
  }

  /** The size in bytes of a serialized histogram. */
  static int sizeAt(byte[] bytes, int at) {
    return Integer.BYTES + BigEndian.getInt(bytes, at) * 2 * Long.BYTES;
  }

  void add(long value) {
    int found = Arrays.binarySearch(bounds, value);
    // The overflow bucket stays empty, because a server cannot compute the mean if it has entries.
    counts[Math.min(bounds.length - 1, found < 0 ? -found - 1 : found)]++;
  }

  /**
   * Writes the histogram. {@code trimmed} omits trailing empty buckets, which would be most of a
   * small file.
   */
  void writeTo(ByteOutput out, boolean trimmed) {
    int length = counts.length;
    while (trimmed && length > 2 && counts[length - 2] == 0) {
      length--;
    }
    out.putInt(length);
    for (int i = 0; i < length; i++) {
      out.putLong(bounds[Math.max(0, i - 1)]);
      out.putLong(counts[i]);
    }
  }
}
