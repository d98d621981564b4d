package io.colonnade.jobs.ingest.shuffle;

import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Joins the neighbouring blocks of a pet and window into one that has no duplicates. */
final class BlockMerger implements Iterator<Block> {
  private static final int FIRST_COMPACTION = 1 << 22;

  private final Iterator<Block> sorted;
  private final LongConsumer duplicatesAtEnd;
  private @Nullable Block ahead;
  private long duplicates;

  /** The blocks come sorted by token, pet, window and position. */
  BlockMerger(Iterator<Block> sorted, LongConsumer duplicatesAtEnd) {
    this.sorted = sorted;
    this.duplicatesAtEnd = duplicatesAtEnd;
    this.ahead = sorted.hasNext() ? sorted.next() : null;
  }

  @Override
  public boolean hasNext() {
    return ahead != null;
  }

  @Override
  public Block next() {
    Block merged = ahead;
    if (merged == null) {
      throw new NoSuchElementException();
    }
    long[] readings = merged.getReadings();
    int size = readings.length;
    long read = size;
    int compactAt = FIRST_COMPACTION;
    ahead = null;
    while (sorted.hasNext()) {
      Block block = sorted.next();
      if (block.getWindow() != merged.getWindow() || !block.getPet().equals(merged.getPet())) {
        ahead = block;
        break;
      }
      // A window has at most 2^24 distinct times, so dropping duplicates early bounds memory.
      if (size > compactAt) {
        readings = Block.distinct(Arrays.copyOf(readings, size));
        size = readings.length;
        compactAt = Math.max(compactAt, 2 * size);
      }
      long[] more = block.getReadings();
      if (size + more.length > readings.length) {
        readings = Arrays.copyOf(readings, Math.max(2 * size, size + more.length));
      }
      System.arraycopy(more, 0, readings, size, more.length);
      size += more.length;
      read += more.length;
    }
    merged.setReadings(Block.distinct(Arrays.copyOf(readings, size)));
    duplicates += read - merged.getReadings().length;
    if (ahead == null) {
      duplicatesAtEnd.accept(duplicates);
    }
    return merged;
  }
}
