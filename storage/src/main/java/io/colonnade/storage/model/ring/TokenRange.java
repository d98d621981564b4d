package io.colonnade.storage.model.ring;

import java.io.Serializable;

/** The tokens above {@code start} up to and including {@code end}. It never wraps. */
public record TokenRange(long start, long end) implements Serializable {
  public static final TokenRange RING = new TokenRange(Long.MIN_VALUE, Long.MAX_VALUE);

  public TokenRange {
    if (start >= end) {
      throw new IllegalArgumentException("Empty token range (" + start + ", " + end + "]");
    }
  }

  /** Slice number {@code index} of the ring cut into equal slices, whatever the data. */
  public static TokenRange bucket(int index, int buckets) {
    long width = bucketWidth(buckets);
    long start = Long.MIN_VALUE + width * index;
    return new TokenRange(start, index == buckets - 1 ? Long.MAX_VALUE : start + width);
  }

  /** The index of the {@link #bucket} that holds a token. */
  public static int bucketOf(long token, int buckets) {
    if (token == Long.MIN_VALUE) {
      return 0;
    }
    long index = Long.divideUnsigned(token - Long.MIN_VALUE - 1, bucketWidth(buckets));
    return (int) Math.min(index, buckets - 1L);
  }

  public boolean contains(long token) {
    return token > start && token <= end;
  }

  public boolean overlaps(TokenRange other) {
    return start < other.end && end > other.start;
  }

  /** The share of the ring that this range covers. */
  public double fraction() {
    return ((double) end - (double) start) / 0x1p64;
  }

  @Override
  public String toString() {
    return "(" + start + ", " + end + "]";
  }

  private static long bucketWidth(int buckets) {
    return Long.divideUnsigned(-1L, buckets);
  }
}
