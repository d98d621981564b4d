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

  /**
   * A local disk comes without Hadoop's checksum files, which would refuse a file that was edited
   * since Spark wrote it, and any name with a colon.
   */
  public static FileSystem of(Path path, Configuration conf) throws IOException {
    FileSystem fs = FileSystemCache.get(path, conf);
    return fs instanceof LocalFileSystem local ? local.getRaw() : fs;
  }

  /** A path as typed, in which only {@code scheme:/} starts a URI. */
  public static Path path(String text) {
    return text.matches("[^/:]*:[^/].*") ? new Path(null, null, "./" + text) : new Path(text);
  }

  /** A path as a message shows it. */
  public static String name(Path path) {
    return "file".equals(path.toUri().getScheme()) ? path.toUri().getPath() : path.toString();
  }
}
