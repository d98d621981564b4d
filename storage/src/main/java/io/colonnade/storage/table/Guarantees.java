package io.colonnade.storage.table;

/**
 * What a plan promises about its splits.
 *
 * @param wholePartitions each partition lies in one split, and its rows are adjacent
 * @param buckets if positive, the Murmur3 ring is divided into this many equal ranges, and each
 *     split reads the one that {@link Split#bucket} names
 * @param keyOrder within a split, partitions are sorted by their key columns as Spark sorts them
 */
public record Guarantees(boolean wholePartitions, int buckets, boolean keyOrder) {}
