package io.colonnade.storage.sstable.merge;

/** Visits the partitions of a split. */
interface PartitionWalk {
  /** Replaces the merger's files with those that hold the next partition; false if none is left. */
  boolean next(PartitionMerger merger);
}
