package io.colonnade.storage.backend.store.volume;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.FileSystemCache;
import io.colonnade.storage.files.hadoop.SharedConfiguration;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * A volume on any Hadoop file system. Commits need a rename that is atomic and never replaces a
 * file.
 */
public record HadoopVolume(SharedConfiguration settings) implements Volume {
  private static final Set<String> HDFS = Set.of("hdfs", "webhdfs", "swebhdfs");
  private static final int BUFFER_BYTES = 64 << 10;

  @Override
  public void requireAtomicPublish(Path path) throws IOException {
    String scheme = path.toUri().getScheme();
    if (scheme.equals("viewfs")) {
      Path existing = path;
      while (!exists(existing)) {
        existing = existing.getParent();
      }
      scheme = fileSystem(path).resolvePath(existing).toUri().getScheme();
    }
    if (!HDFS.contains(scheme)) {
      throw new ColonnadeException(
          ("Cannot write to %s: a commit on %s would not be atomic. Write the store on a local disk"
                  + " or HDFS; a copy of it can be read from anywhere")
              .formatted(path, scheme));
    }
  }

  @Override
  public OutputStream create(Path file) throws IOException {
    FileSystem fileSystem = fileSystem(file);
    // SYNC_BLOCK: hsync alone would put only the last block on the data nodes' disks.
    FSDataOutputStream stream =
        fileSystem.create(
            file,
            FsPermission.getFileDefault().applyUMask(FsPermission.getUMask(fileSystem.getConf())),
            EnumSet.of(CreateFlag.CREATE, CreateFlag.OVERWRITE, CreateFlag.SYNC_BLOCK),
            BUFFER_BYTES,
            fileSystem.getDefaultReplication(file),
            fileSystem.getDefaultBlockSize(file),
            null);
    return stream.hasCapability(StreamCapabilities.HSYNC)
        ? new SyncedStream(stream, stream::hsync)
        : stream;
  }

  @Override
  public @Nullable InputStream open(Path file) throws IOException {
    try {
      return fileSystem(file).open(file);
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  @Override
  public boolean exists(Path path) throws IOException {
    return fileSystem(path).exists(path);
  }

  @Override
  public List<String> list(Path folder) throws IOException {
    try {
      // Listing a file returns the file itself, which is not a child.
      return Stream.of(fileSystem(folder).listStatus(folder))
          .map(FileStatus::getPath)
          .filter(child -> child.depth() > folder.depth())
          .map(Path::getName)
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  @Override
  public void makeFolders(Path folder) throws IOException {
    if (!fileSystem(folder).mkdirs(folder)) {
      throw new IOException("Cannot create " + folder);
    }
  }

  @Override
  public void syncFolder(Path folder) {
    // The name node has made a name durable by the time it answers.
  }

  @Override
  public void publish(Path file, Path target) throws IOException {
    move(file, target);
  }

  @Override
  public void move(Path source, Path target) throws IOException {
    if (!fileSystem(source).rename(source, target)) {
      throw new IOException("Cannot rename " + source + " to " + target);
    }
  }

  @Override
  public void delete(Path path) throws IOException {
    if (!fileSystem(path).delete(path, true) && exists(path)) {
      throw new IOException("Cannot delete " + path);
    }
  }

  @Override
  public void deleteIfEmpty(Path folder) throws IOException {
    if (exists(folder)
        && fileSystem(folder).getFileStatus(folder).isDirectory()
        && list(folder).isEmpty()) {
      fileSystem(folder).delete(folder, false);
    }
  }

  private FileSystem fileSystem(Path path) throws IOException {
    return FileSystemCache.get(path, settings.get());
  }
}
