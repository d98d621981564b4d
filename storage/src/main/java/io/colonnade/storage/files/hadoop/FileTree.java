package io.colonnade.storage.files.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.FileSystemCache;
import io.colonnade.storage.Globs;
import io.colonnade.storage.LocalPaths;
import io.colonnade.storage.files.Parallel;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One pass over folders, which remembers each listing so that a folder is listed only once. It also
 * reads small files, and never writes. Several threads may share it. Every failure names its path.
 */
public final class FileTree {
  private static final int MAX_TEXT_BYTES = 16 << 20;

  /** A copy can keep a file's modification time, but not the time at which its inode changed. */
  private static final String CHANGED =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix")
          ? "unix:ctime"
          : "basic:lastModifiedTime";

  /** What a pass found in folders and for patterns. */
  public record Listings(
      Map<Path, Optional<List<FileEntry>>> folders, Map<String, List<FileEntry>> patterns) {}

  /** Turns a file's bytes into a value. */
  public interface Parser<T> {
    T parse(InputStream in) throws IOException;
  }

  private final SharedConfiguration configuration;
  private final Map<Path, Optional<List<FileEntry>>> folders = new ConcurrentHashMap<>();
  private final Map<String, List<FileEntry>> patterns = new ConcurrentHashMap<>();

  public FileTree(Configuration configuration) {
    this(new SharedConfiguration(configuration));
  }

  public FileTree(SharedConfiguration configuration) {
    this.configuration = configuration;
  }

  /** A pass whose folders are not among the {@link #listings} of this one. */
  public FileTree separatePass() {
    return new FileTree(configuration);
  }

  public Listings listings() {
    return new Listings(Map.copyOf(folders), Map.copyOf(patterns));
  }

  /** Whether this pass finds exactly what an earlier one did, wherever that one looked. */
  public boolean confirms(Listings earlier) {
    return earlier.patterns().entrySet().stream()
            .allMatch(found -> expand(found.getKey()).equals(found.getValue()))
        && !Parallel.map(
                List.copyOf(earlier.folders().entrySet()),
                found -> Objects.equals(list(found.getKey()), found.getValue().orElse(null)))
            .contains(false);
  }

  /** Whether a file is still as it was listed, found without listing its folder. */
  public boolean confirms(FileEntry file) {
    Path path = file.path();
    try {
      return file.equals(
          LocalPaths.isLocal(path)
              ? localEntry(file.folder(), local(path))
              : entry(fileSystem(path).getFileStatus(path)));
    } catch (FileNotFoundException e) {
      return false;
    } catch (IOException e) {
      throw failed(path, e);
    }
  }

  public SharedConfiguration configuration() {
    return configuration;
  }

  /** A path as messages show it. */
  public static String show(Path path) {
    return LocalPaths.show(path);
  }

  public Path qualify(String path) {
    try {
      Path given = new Path(path);
      return fileSystem(given).makeQualified(given);
    } catch (IOException | IllegalArgumentException e) {
      throw new ColonnadeException("Cannot read '%s': %s".formatted(path, e.getMessage()), e);
    }
  }

  /** What has exactly this path, or else what matches it as a glob. */
  public List<FileEntry> expand(String pattern) {
    Path path = qualify(pattern);
    // A folder would be listed next in any case.
    if (!Globs.mayBePattern(pattern) && list(path) != null) {
      Path parent = Objects.requireNonNullElse(path.getParent(), path);
      return List.of(new FileEntry(parent, path.getName(), true, 0, 0));
    }
    return patterns.computeIfAbsent(pattern, absent -> matches(path));
  }

  /** A folder's entries by name, or null if there is no such folder. */
  public @Nullable List<FileEntry> list(Path folder) {
    // With computeIfAbsent, a slow listing would block the threads that list other folders.
    Optional<List<FileEntry>> listed = folders.get(folder);
    if (listed == null) {
      listed = entries(folder);
      folders.put(folder, listed);
    }
    return listed.orElse(null);
  }

  /** As {@link #list}, for a folder that may have changed during this pass. */
  public @Nullable List<FileEntry> listAgain(Path folder) {
    folders.remove(folder);
    return list(folder);
  }

  /** The files in a folder, without hidden ones; none if it does not exist. */
  public List<FileEntry> files(Path folder) {
    return visible(folder).filter(entry -> !entry.isFolder()).toList();
  }

  /** The folders in a folder, without hidden ones; none if it does not exist. */
  public List<FileEntry> subfolders(Path folder) {
    return visible(folder).filter(FileEntry::isFolder).toList();
  }

  public boolean hasSubfolder(Path folder, String name) {
    return visible(folder).anyMatch(entry -> entry.isFolder() && entry.name().equals(name));
  }

  /** A small file's text, or null if it does not exist. */
  public @Nullable String text(Path file) {
    return read(
        file,
        in -> {
          byte[] bytes = in.readNBytes(MAX_TEXT_BYTES + 1);
          if (bytes.length > MAX_TEXT_BYTES) {
            throw new ColonnadeException(
                "%s is larger than the limit of %d bytes".formatted(show(file), MAX_TEXT_BYTES));
          }
          return new String(bytes, UTF_8);
        });
  }

  /** A file's parsed content, or null if it does not exist. */
  public <T> @Nullable T read(Path file, Parser<T> parser) {
    try (InputStream in =
        LocalPaths.isLocal(file)
            ? Files.newInputStream(local(file))
            : fileSystem(file).open(file)) {
      return parser.parse(in);
    } catch (FileNotFoundException | NoSuchFileException e) {
      return null;
    } catch (IOException | IllegalArgumentException e) {
      throw failed(file, e);
    }
  }

  private Stream<FileEntry> visible(Path folder) {
    return Objects.requireNonNullElse(list(folder), List.<FileEntry>of()).stream()
        .filter(entry -> !entry.name().startsWith("."));
  }

  private List<FileEntry> matches(Path pattern) {
    try {
      return Globs.expand(fileSystem(pattern), pattern, any -> true).stream()
          .map(FileTree::entry)
          .toList();
    } catch (IOException | IllegalArgumentException e) {
      throw failed(pattern, e);
    }
  }

  private Optional<List<FileEntry>> entries(Path folder) {
    List<FileEntry> entries = new ArrayList<>();
    try {
      if (LocalPaths.isLocal(folder)) {
        try (DirectoryStream<java.nio.file.Path> files = Files.newDirectoryStream(local(folder))) {
          for (java.nio.file.Path file : files) {
            entries.add(localEntry(folder, file));
          }
        }
      } else {
        for (FileStatus status : fileSystem(folder).listStatus(folder)) {
          if (status.getPath().depth() == folder.depth()) {
            // A file lists as itself.
            return Optional.empty();
          }
          entries.add(entry(status));
        }
      }
    } catch (FileNotFoundException | NoSuchFileException | NotDirectoryException e) {
      return Optional.empty();
    } catch (IOException | IllegalArgumentException e) {
      throw failed(folder, e);
    }
    entries.sort(Comparator.comparing(FileEntry::name));
    return Optional.of(entries);
  }

  private static FileEntry localEntry(Path folder, java.nio.file.Path file) throws IOException {
    String name = file.getFileName().toString();
    try {
      Map<String, Object> found = Files.readAttributes(file, CHANGED + ",size,isDirectory");
      FileTime changed = (FileTime) attribute(found, CHANGED.substring(CHANGED.indexOf(':') + 1));
      return new FileEntry(
          folder,
          name,
          (Boolean) attribute(found, "isDirectory"),
          (Long) attribute(found, "size"),
          changed.to(TimeUnit.NANOSECONDS));
    } catch (NoSuchFileException e) {
      // It was just removed, or is a broken link. Whoever needs it will fail by its name.
      return new FileEntry(folder, name, false, 0, 0);
    }
  }

  private static Object attribute(Map<String, Object> attributes, String name) {
    return Objects.requireNonNull(attributes.get(name));
  }

  private static java.nio.file.Path local(Path path) {
    return java.nio.file.Path.of(path.toUri().getPath());
  }

  private static FileEntry entry(FileStatus status) {
    long etag = status instanceof EtagSource tagged ? Objects.hashCode(tagged.getEtag()) : 0;
    Path path = status.getPath();
    return new FileEntry(
        Objects.requireNonNullElse(path.getParent(), path),
        path.getName(),
        status.isDirectory(),
        status.getLen(),
        status.getModificationTime() ^ (etag << 32));
  }

  private FileSystem fileSystem(Path path) throws IOException {
    return FileSystemCache.get(path, configuration.get());
  }

  private static ColonnadeException failed(Path path, Exception cause) {
    return new ColonnadeException("Cannot read %s: %s".formatted(show(path), cause), cause);
  }
}
