package io.colonnade.storage.sstable;

import io.colonnade.storage.model.ring.PartitionKey;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over a file's partitions, which starts before the first. Not thread-safe.
 *
 * <p>Damage never makes it skip a partition silently, provided that the caller checks that Data.db
 * has this {@link #key} at this {@link #position}.
 */
public interface PartitionIndex extends AutoCloseable {
  /**
   * Moves, in either direction, so that {@link #next} gives the first partition at or after a key.
   */
  void seek(PartitionKey from);

  boolean next();

  /** A reused buffer that starts with the key. */
  byte[] key();

  int keyLength();

  long token();

  /** Where the partition starts in Data.db. */
  long position();

  /** The partition's blocks of rows, valid until the cursor moves; null for a small partition. */
  @Nullable RowIndex rows();

  @Override
  void close();
}
