package io.colonnade.jobs.output;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Replaces an output folder's entries with new ones, all or none, under a lock.
 *
 * <pre>
 * lock-ID    exists while a run holds the lock
 * replaced/  the old entries
 * added      a list of the new files
 * </pre>
 *
 * Deleting {@code added} commits a swap. One that stopped short of that is undone, by its own run
 * or by the next, and file by file: an object store may have moved only part of a folder.
 */
final class Swap implements Closeable {
  private final FileSystem fs;
  private final Path root;
  private final Path replaced;
  private final Path added;
  private final SwapLock lock;

  /** Waits for the lock. The files above are kept in {@code metadata}. */
  Swap(FileSystem fs, Path root, Path metadata) throws IOException {
    this.fs = fs;
    this.root = root;
    replaced = new Path(metadata, "replaced");
    added = new Path(metadata, "added");
    lock = SwapLock.acquire(fs, metadata, SwapLock.LEASE);
  }

  /** Takes the old entries out and moves the staged ones in, or does neither. */
  @SuppressWarnings("try") // The resource only keeps a second failure from hiding the first.
  void exchange(List<String> old, Path staging) throws IOException {
    Set<String> staged = Entries.in(fs, staging);
    Set<String> changing = new TreeSet<>(staged);
    changing.addAll(old);
    // Whatever an earlier swap left there would be restored along with the old entries.
    delete(replaced);
    fs.mkdirs(replaced);
    write(added, Entries.files(fs, staging), staging);
    try (Closeable unlessCommitted = this::undoUnfinished) {
      for (String name : changing) {
        if (old.contains(name)) {
          move(name, root, replaced);
        }
        if (staged.contains(name)) {
          move(name, staging, root);
        }
      }
      delete(added);
    }
  }

  void undoUnfinished() throws IOException {
    if (fs.exists(added)) {
      for (String file : read(added).lines().filter(Entries::isOurFile).toList()) {
        Path path = new Path(root, file);
        delete(path);
        Entries.deleteIfEmpty(fs, path.getParent());
      }
      for (String file : Entries.files(fs, replaced)) {
        if (!fs.exists(new Path(root, file))) {
          fs.mkdirs(new Path(root, file).getParent());
          move(file, replaced, root);
        }
      }
      delete(added);
    }
    lock.requireHeld();
    fs.delete(replaced, true);
  }

  String read(Path file) throws IOException {
    return read(fs, file);
  }

  static String read(FileSystem fs, Path file) throws IOException {
    try (InputStream in = fs.open(file)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /** Writes in {@code staging} first, so that the file is never seen in part. */
  void write(Path file, List<String> lines, Path staging) throws IOException {
    try (OutputStream out = fs.create(new Path(staging, file.getName()))) {
      out.write((String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8));
    }
    move(file.getName(), staging, file.getParent());
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private void move(String name, Path from, Path to) throws IOException {
    lock.requireHeld();
    Path target = new Path(to, name);
    // If the target folder exists, HDFS and the local disk would move the source into it.
    if (fs.exists(target) || !fs.rename(new Path(from, name), target)) {
      throw new IOException("Cannot move %s from %s to %s".formatted(name, from, to));
    }
  }

  private void delete(Path path) throws IOException {
    lock.requireHeld();
    Entries.delete(fs, path);
  }
}
