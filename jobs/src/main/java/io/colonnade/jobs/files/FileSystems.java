package io.colonnade.jobs.files;

import io.colonnade.storage.FileSystemCache;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Reaches the files that users name. */
public final class FileSystems {
  private FileSystems() {}

  /** The file system of a path, which for a local one is {@link LocalDisk}. */
  public static FileSystem of(Path path, Configuration conf) throws IOException {
    FileSystem fs = FileSystemCache.get(path, conf);
    if (fs instanceof LocalFileSystem) {
      FileSystem disk = new LocalDisk();
      disk.initialize(fs.getUri(), conf);
      return disk;
    }
    return fs;
  }

  /** A path as typed, in which only {@code scheme:/} starts a URI. */
  public static Path path(String text) {
    return text.matches("[^/:]*:[^/].*") ? new Path(null, null, "./" + text) : new Path(text);
  }
}
