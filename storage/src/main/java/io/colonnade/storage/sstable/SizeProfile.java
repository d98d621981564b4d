package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.Position;
import java.util.List;

/**
 * Where an SSTable's bytes lie, in a few kilobytes at most: enough to balance splits and to share a
 * large partition among them without reading the index. No answer depends on it.
 *
 * @param steps all partitions, in token order
 * @param cuts in the order of the file
 */
public record SizeProfile(List<Step> steps, List<Cut> cuts) {
  /** The partitions after the last step's, up to the one that has this token. */
  public record Step(long token, long bytes, long partitions) {}

  /** A place between two rows of a partition, so many bytes after its start. */
  public record Cut(long token, long offset, Position position) {}
}
