package io.colonnade.storage.table;

/**
 * How the caller would like a scan to be cut. The plan's {@link Guarantees} say what it got.
 *
 * @param parallelism the tasks that can run at once; a scan worth it gets at least as many splits
 * @param splitBytes the uncompressed bytes that a split should not exceed by much
 * @param exactSplits if positive, this many splits as far as the data allows, whatever its size
 * @param buckets if positive, one split for each of so many equal slices of the ring. Empty ones
 *     may be left out. Declined if a few partitions hold most of the data
 * @param keyOrder visit each split's partitions in the order of their keys as users see them
 * @param wholePartitions never share a partition among splits, however large it is. Always honoured
 */
public record Splitting(
    int parallelism,
    long splitBytes,
    int exactSplits,
    int buckets,
    boolean keyOrder,
    boolean wholePartitions) {
  public static final long DEFAULT_SPLIT_BYTES = 256L << 20;

  /** Splits sized by bytes, with no wish for a layout. */
  public static Splitting bySize(int parallelism) {
    return new Splitting(parallelism, DEFAULT_SPLIT_BYTES, 0, 0, false, false);
  }

  public Splitting withWholePartitions() {
    return new Splitting(parallelism, splitBytes, exactSplits, buckets, keyOrder, true);
  }

  public static Splitting into(int splits) {
    return new Splitting(splits, DEFAULT_SPLIT_BYTES, splits, 0, false, false);
  }
}
