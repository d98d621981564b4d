package io.colonnade.storage.backend.store.volume;

import io.colonnade.storage.LocalPaths;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A volume on the local disk, where a hard link publishes a commit. It bypasses Hadoop's local file
 * system, whose rename replaces the target, which cannot sync a folder, and which puts a checksum
 * file beside each component.
 */
public final class LocalVolume implements Volume {
  private static final long serialVersionUID = 1L;

  @Override
  public void requireAtomicPublish(Path path) {
    // On a disk without hard links, publish fails before anything is committed.
  }

  @Override
  public OutputStream create(Path file) throws IOException {
    FileOutputStream stream = new FileOutputStream(LocalPaths.file(file));
    return new SyncedStream(stream, () -> stream.getFD().sync());
  }

  @Override
  public @Nullable InputStream open(Path file) throws IOException {
    try {
      return Files.newInputStream(local(file));
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  @Override
  public boolean exists(Path path) throws IOException {
    try {
      // Files.exists would also return false if permission is denied.
      Files.readAttributes(local(path), BasicFileAttributes.class);
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  @Override
  public List<String> list(Path folder) throws IOException {
    try (Stream<java.nio.file.Path> children = Files.list(local(folder))) {
      return children.map(child -> child.getFileName().toString()).toList();
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    }
  }

  @Override
  public void makeFolders(Path folder) throws IOException {
    if (!Files.isDirectory(local(folder))) {
      makeFolders(folder.getParent());
      Files.createDirectories(local(folder));
      syncFolder(folder.getParent());
    }
  }

  @Override
  public void syncFolder(Path folder) throws IOException {
    // Windows cannot open a folder, and its file system journals names anyway.
    if (!Path.WINDOWS) {
      try (FileChannel channel = FileChannel.open(local(folder), StandardOpenOption.READ)) {
        channel.force(true);
      }
    }
  }

  @Override
  public void publish(Path file, Path target) throws IOException {
    try {
      Files.createLink(local(target), local(file));
    } catch (FileSystemException e) {
      throw new IOException(e + " (a commit needs a disk with hard links)", e);
    }
  }

  @Override
  public void move(Path source, Path target) throws IOException {
    Files.move(local(source), local(target), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(Path path) throws IOException {
    FileUtil.fullyDelete(LocalPaths.file(path));
    if (exists(path)) {
      throw new IOException("Cannot delete " + LocalPaths.show(path));
    }
  }

  @Override
  public void deleteIfEmpty(Path folder) throws IOException {
    if (Files.isDirectory(local(folder), LinkOption.NOFOLLOW_LINKS) && list(folder).isEmpty()) {
      Files.deleteIfExists(local(folder));
    }
  }

  private static java.nio.file.Path local(Path path) {
    return LocalPaths.file(path).toPath();
  }
}
