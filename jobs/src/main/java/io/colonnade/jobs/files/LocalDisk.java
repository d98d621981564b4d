package io.colonnade.jobs.files;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local disk without two habits of Hadoop's. Its checksum files refuse a file that was edited,
 * and any name with a colon. Without its native library it also runs {@code chmod} for every file.
 */
public final class LocalDisk extends RawLocalFileSystem {
  /** Grants nothing that the user's umask withheld. */
  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    var file = pathToFile(path).toPath();
    Set<PosixFilePermission> kept = Files.getPosixFilePermissions(file);
    if (kept.retainAll(PosixFilePermissions.fromString(permission.toString()))) {
      Files.setPosixFilePermissions(file, kept);
    }
  }

  /** The same disk as {@code fs.file.impl}, which Hadoop casts to {@link LocalFileSystem}. */
  public static final class ForSpark extends LocalFileSystem {
    public ForSpark() {
      super(new LocalDisk());
    }

    @Override
    public void initialize(URI name, Configuration conf) throws IOException {
      super.initialize(name, conf);
      setWriteChecksum(false);
      setVerifyChecksum(false);
    }
  }
}
