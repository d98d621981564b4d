package io.colonnade.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;

/**
 * Expands Hadoop's glob patterns. Hadoop's own {@code globStatus} fails on any name with a colon,
 * which dated folders often have, and takes a folder named "rex [2]" for a pattern.
 */
public final class Globs {
  private Globs() {}

  /**
   * The files that a path names, sorted. Each component is tried as a literal name first, and as a
   * pattern only if no such name exists.
   *
   * @param visible the files that a pattern may match
   */
  public static List<FileStatus> expand(FileSystem fs, Path path, PathFilter visible)
      throws IOException {
    List<FileStatus> found = new ArrayList<>(exactly(fs, path));
    if (found.isEmpty()) {
      URI uri = fs.makeQualified(path).toUri();
      // Braces may span folders.
      for (String pattern : GlobExpander.expand(uri.getPath())) {
        found.addAll(walk(fs, new Path(uri.getScheme(), uri.getAuthority(), pattern), visible));
      }
    }
    return found.stream().distinct().sorted().toList();
  }

  private static List<FileStatus> walk(FileSystem fs, Path path, PathFilter visible)
      throws IOException {
    if (!mayBePattern(path.toUri().getPath())) {
      return exactly(fs, path);
    }
    String name = path.getName();
    List<FileStatus> found = new ArrayList<>();
    for (FileStatus folder : walk(fs, path.getParent(), visible)) {
      if (folder.isDirectory()) {
        List<FileStatus> named = exactly(fs, child(folder.getPath(), name));
        found.addAll(
            named.isEmpty() && mayBePattern(name)
                ? List.of(fs.listStatus(folder.getPath(), new GlobFilter(name, visible)))
                : named);
      }
    }
    return found;
  }

  /** The child with exactly this name, even if it has a colon. */
  public static Path child(Path folder, String name) {
    return new Path(folder, new Path(null, null, "./" + name));
  }

  public static boolean mayBePattern(String text) {
    return text.chars().anyMatch(c -> "*?[{\\".indexOf(c) >= 0);
  }

  private static List<FileStatus> exactly(FileSystem fs, Path path) throws IOException {
    try {
      return List.of(fs.getFileStatus(path));
    } catch (FileNotFoundException absent) {
      return List.of();
    }
  }
}
