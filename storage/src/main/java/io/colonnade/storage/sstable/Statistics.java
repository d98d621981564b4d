package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.Slice;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a file says of its content. Before {@code na} this has no checksum, so its numbers are
 * estimates, it has no bounds, and it may always have partition deletions.
 *
 * @param clusteringBounds covers every row and range deletion, but not static rows or partition
 *     deletions; null unless it can be trusted
 * @param onlyLiveCells known to hold no deletion and nothing that expires
 */
public record Statistics(
    long partitions,
    long rows,
    long minTimestamp,
    long maxTimestamp,
    @Nullable Slice clusteringBounds,
    boolean mayHavePartitionDeletions,
    boolean onlyLiveCells)
    implements Serializable {
  Statistics shifted(long shift) {
    return new Statistics(
        partitions,
        rows,
        minTimestamp + shift,
        maxTimestamp + shift,
        clusteringBounds,
        mayHavePartitionDeletions,
        onlyLiveCells);
  }
}
