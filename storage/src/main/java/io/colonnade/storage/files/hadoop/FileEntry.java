package io.colonnade.storage.files.hadoop;

import io.colonnade.storage.Globs;
import org.apache.hadoop.fs.Path;

/**
 * A file or folder as it was when listed.
 *
 * @param stamp changes when the file is written or replaced, as far as its file system tells
 */
public record FileEntry(Path folder, String name, boolean isFolder, long length, long stamp) {
  /** The path is built on demand, since building it takes longer than listing a local file. */
  public Path path() {
    return Globs.child(folder, name);
  }
}
