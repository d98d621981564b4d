package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.Position;
import java.util.List;

/**
 * How an SSTable's bytes are spread over its tokens, in a few kilobytes at most. It is enough to
 * balance splits, and to divide a large partition among them, without reading the index. No query
 * result depends on it.
 *
 * @param steps cover all partitions, in token order
 * @param cuts are in the order of the file
 */
public record SizeProfile(List<Step> steps, List<Cut> cuts) {
  /** The size of the partitions after the previous step's token, up to and including this one. */
  public record Step(long token, long bytes, long partitions) {}

  /**
   * A position between two rows of a partition, {@code offset} bytes after the partition's start.
   */
  public record Cut(long token, long offset, Position position) {}
}
