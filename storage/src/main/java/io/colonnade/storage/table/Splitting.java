package io.colonnade.storage.table;

/**
 * How the caller would like a scan to be split. The plan's {@link Guarantees} say what it got.
 *
 * @param parallelism how many tasks can run at once. A large enough scan gets at least this many
 *     splits
 * @param splitBytes the target size of a split, before compression
 * @param exactSplits if positive, the number of splits regardless of size, as far as the data
 *     allows
 * @param buckets if positive, asks for one split for each of this many equal token ranges. Empty
 *     ones may be left out. A back end declines if a few partitions hold most of the data
 * @param keyOrder asks for each split's partitions sorted by key as Spark sorts them, not by token
 * @param wholePartitions forbids dividing a large partition among splits. This is always honoured
 */
public record Splitting(
    int parallelism,
    long splitBytes,
    int exactSplits,
    int buckets,
    boolean keyOrder,
    boolean wholePartitions) {
  public static final long DEFAULT_SPLIT_BYTES = 256L << 20;

  /** Splits of the default size, with no buckets and no order. */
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
