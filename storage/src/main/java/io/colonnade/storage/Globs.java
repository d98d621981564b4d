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
 * Hadoop's glob patterns. Its own {@code globStatus} fails at any name with a colon, which dated
 * folders have, and cannot tell the folder "rex [2]" from a pattern.
 */
public final class Globs {
  private Globs() {}

  /**
   * What a path names, in order. Each of its parts is a name first and a pattern second.
   *
   * @param visible what a pattern may match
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
