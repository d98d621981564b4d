package io.colonnade.storage.sstable;

import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import java.io.Serializable;

/**
 * What planning needs to know of an SSTable. A store records it; otherwise it is read from the
 * file.
 *
 * @param tokens holds the token of every key
 * @param dataLength the size of the data before compression
 * @param hasStatics whether it may hold static rows
 */
public record Outline(
    Partitioner partitioner,
    TokenRange tokens,
    long dataLength,
    Statistics statistics,
    boolean hasStatics)
    implements Serializable {
  public static Outline of(SSTable file) {
    return new Outline(
        file.partitioner(),
        file.tokens(),
        file.dataLength(),
        file.statistics(),
        !file.header().statics().isEmpty());
  }

  public long partitionEstimate() {
    return Math.max(1, Math.min(statistics.partitions(), dataLength));
  }

  /** The outline of the same file with {@code shift} added to all its timestamps. */
  public Outline shifted(long shift) {
    return new Outline(partitioner, tokens, dataLength, statistics.shifted(shift), hasStatics);
  }
}
