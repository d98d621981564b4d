package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.Slice;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What Statistics.db says of a file's content. Before {@code na} it has no checksum, so its numbers
 * are only estimates, its bounds are not used, and partition deletions are assumed.
 *
 * @param clusteringBounds covers every row and range deletion, but not static rows or partition
 *     deletions; null unless it can be trusted
 * @param onlyLiveCells whether the file is known to hold no deletion and nothing that expires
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
