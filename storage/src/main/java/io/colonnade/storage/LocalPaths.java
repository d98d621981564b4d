package io.colonnade.storage;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.Path;

/**
 * The way from Hadoop's paths to the local disk. Local files are read and written through the JDK,
 * because Hadoop's local file system keeps checksum files, cannot sync a folder and is slow.
 */
public final class LocalPaths {
  private LocalPaths() {}

  public static boolean isLocal(Path qualified) {
    return "file".equals(qualified.toUri().getScheme());
  }

  /** The file that a local path names. */
  public static File file(Path local) {
    return new File(local.toUri().getPath());
  }

  /** The path with its symbolic links resolved if it is local, and otherwise unchanged. */
  public static Path canonical(Path qualified) throws IOException {
    return isLocal(qualified)
        ? new Path("file", null, file(qualified).getCanonicalPath())
        : qualified;
  }

  /** The path as a message shows it: without {@code file:}, and without any credentials. */
  public static String show(Path path) {
    URI uri = path.toUri();
    String authority = uri.getAuthority() == null ? "" : uri.getAuthority();
    return uri.getScheme() == null || isLocal(path)
        ? uri.getPath()
        : uri.getScheme() + "://" + authority.replaceFirst(".*:.*@", "") + uri.getPath();
  }
}
