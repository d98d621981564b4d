package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.sstable.ChunkReader;
import io.colonnade.storage.sstable.PartitionIndex;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.table.Counters;
import org.jspecify.annotations.Nullable;

/** One task's readers of an SSTable's data and index, each opened when first needed. */
public final class OpenFile implements AutoCloseable {
  private final SSTable sstable;
  private final long maxReadAhead;
  private final Counters counters;
  private @Nullable ChunkReader data;
  private @Nullable PartitionIndex index;

  public OpenFile(SSTable sstable, long maxReadAhead, Counters counters) {
    this.sstable = sstable;
    this.maxReadAhead = maxReadAhead;
    this.counters = counters;
  }

  SSTable sstable() {
    return sstable;
  }

  /** This file's share of the task's memory for bytes that were read but not yet needed. */
  long maxReadAhead() {
    return maxReadAhead;
  }

  ChunkReader data() {
    if (data == null) {
      data = sstable.openData(counters);
      counters.add(Counters.Kind.FILES_READ, 1);
    }
    return data;
  }

  PartitionIndex index() {
    if (index == null) {
      index = sstable.openIndex(counters);
    }
    return index;
  }

  @Override
  public void close() {
    ChunkReader closingData = data;
    PartitionIndex closingIndex = index;
    data = null;
    index = null;
    try (closingData) {
      if (closingIndex != null) {
        closingIndex.close();
      }
    }
  }
}
