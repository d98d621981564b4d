package io.colonnade.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Finds the folders of a store that a path lies in, where DROP TABLE could delete its files. */
public final class EnclosingFolders {
  /** The entry that marks the folder of a store's table. */
  public static final String TABLE_MARKER = "_manifest";

  /** The entry that marks the folder of a store's keyspace. */
  public static final String KEYSPACE_MARKER = "keyspace.json";

  /** On other file systems a store is only read, so it deletes nothing there. */
  private static final Set<String> WRITABLE =
      Set.of("file", "hdfs", "viewfs", "webhdfs", "swebhdfs");

  private EnclosingFolders() {}

  /** The folders at or above a path, which need not exist, that hold a marker; nearest first. */
  public static List<Path> marked(FileSystem fs, Path path, String marker) throws IOException {
    List<Path> found = new ArrayList<>();
    Path folder =
        WRITABLE.contains(fs.getUri().getScheme())
            ? LocalPaths.canonical(fs.makeQualified(path))
            : null;
    for (; folder != null; folder = folder.getParent()) {
      if (fs.exists(Globs.child(folder, marker))) {
        found.add(folder);
      }
    }
    return found;
  }
}
