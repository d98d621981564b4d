package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.Position;
import org.jspecify.annotations.Nullable;

/** The blocks of a large partition. Reading can start at any of them. */
public interface RowIndex {
  int blocks();

  /** The position in Data.db of the block's first row or range marker. */
  long position(int block);

  /** The range deletion in force just before the block, or {@code CellSink.NO_TIMESTAMP}. */
  long openTimestamp(int block);

  long openDeletedAt(int block);

  /**
   * A position after all rows of earlier blocks, and not after this block's first row or marker. It
   * is null in a trie index, where the row itself must be read. A damaged index can give one that
   * is too late, so use it only to choose where to start reading, never where to stop.
   */
  @Nullable Position start(int block);
}
