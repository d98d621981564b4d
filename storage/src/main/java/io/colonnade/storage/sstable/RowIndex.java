package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.Position;
import org.jspecify.annotations.Nullable;

/** The places in a large partition from which rows can be read. */
public interface RowIndex {
  int blocks();

  /** The position in Data.db of the block's first row or range marker. */
  long position(int block);

  /** The range deletion in force just before the block, or {@code CellSink.NO_TIMESTAMP}. */
  long openTimestamp(int block);

  long openDeletedAt(int block);

  /**
   * A position that is not after the block's first entry and not before any row of earlier blocks;
   * null in a trie index, where the entry itself must be read. Only the second half of that promise
   * survives damage, so use it to choose where to start, and let the data say where to stop.
   */
  @Nullable Position start(int block);
}
