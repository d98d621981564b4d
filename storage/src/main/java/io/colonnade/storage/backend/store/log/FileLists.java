package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.LocalPaths;
import io.colonnade.storage.backend.store.volume.ChecksummedJson;
import io.colonnade.storage.backend.store.volume.Folder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;

/**
 * Immutable lists of SSTables that many manifests share, so that a small commit to a large table
 * writes little. A new list absorbs the smaller lists before it, which keeps their number low.
 */
public final class FileLists {
  /** A manifest's inline entries move to a shared list once they take about this many bytes. */
  private static final long MAX_OWN_BYTES = 8 << 10;

  private static final long MAX_LIST_BYTES = ChecksummedJson.MAX_BYTES / 4;
  private static final int ENTRY_BYTES = 500;

  /**
   * A manifest's use of a list, with the indexes of the entries that no longer belong to the table.
   */
  public record Reference(String name, List<Integer> removed) {
    public Reference {
      if (!ManifestFolder.FILE_LIST.matcher(name).matches()) {
        throw new IllegalArgumentException("'" + name + "' is no name of a file list");
      }
    }
  }

  private final ManifestFolder manifests;
  private final Folder folder;

  /** The lists of the manifest that was read last. */
  private final Map<String, List<StoredFile>> cache = new ConcurrentHashMap<>();

  FileLists(ManifestFolder manifests) {
    this.manifests = manifests;
    this.folder = manifests.top();
  }

  /** Returns the manifest with the files of its lists added. */
  Manifest resolve(ManifestJson.Stored stored) {
    cache.keySet().retainAll(stored.lists().stream().map(Reference::name).toList());
    List<StoredFile> files = new ArrayList<>();
    stored.lists().forEach(list -> files.addAll(filesOf(list)));
    files.addAll(stored.own().files());
    return stored.own().withFiles(files);
  }

  /**
   * Stores a manifest's files in the previous version's lists where possible, and writes new lists
   * as needed.
   */
  ManifestJson.Stored arrange(Manifest next, List<Reference> previous) throws IOException {
    Set<StoredFile> own = new LinkedHashSet<>(next.files());
    List<Reference> lists = new ArrayList<>();
    for (Reference list : previous) {
      List<StoredFile> listed = load(list.name());
      List<Integer> removed =
          IntStream.range(0, listed.size())
              .filter(i -> !own.contains(listed.get(i)))
              .boxed()
              .toList();
      if (2 * removed.size() < listed.size()) {
        lists.add(new Reference(list.name(), removed));
        listed.forEach(own::remove);
      }
    }
    if (bytesOf(own) > MAX_OWN_BYTES) {
      for (int last = lists.size() - 1; last >= 0; last--) {
        List<StoredFile> listed = filesOf(lists.get(last));
        if (bytesOf(listed) > Math.min(bytesOf(own), MAX_LIST_BYTES / 2)) {
          break;
        }
        own.addAll(listed);
        lists.remove(last);
      }
      lists.addAll(write(List.copyOf(own), next.version()));
      own.clear();
    }
    return new ManifestJson.Stored(
        ChecksummedJson.FORMAT_VERSION, next.withFiles(List.copyOf(own)), lists);
  }

  private List<Reference> write(List<StoredFile> files, long version) throws IOException {
    List<Reference> lists = new ArrayList<>();
    for (int start = 0, end = 0; start < files.size(); start = end) {
      for (long bytes = 0; end < files.size() && bytes < MAX_LIST_BYTES; end++) {
        bytes += bytesOf(List.of(files.get(end)));
      }
      String name = ManifestFolder.newListName(version);
      Path path = manifests.list(name);
      folder.volume().makeFolders(path.getParent());
      folder
          .volume()
          .write(
              path,
              ManifestJson.serializeFiles(ChecksummedJson.object(), files.subList(start, end)));
      folder.volume().syncFolder(path.getParent());
      lists.add(new Reference(name, List.of()));
    }
    return lists;
  }

  private List<StoredFile> filesOf(Reference list) {
    List<StoredFile> listed = load(list.name());
    Set<Integer> removed = Set.copyOf(list.removed());
    return IntStream.range(0, listed.size())
        .filter(i -> !removed.contains(i))
        .mapToObj(listed::get)
        .toList();
  }

  private List<StoredFile> load(String name) {
    return cache.computeIfAbsent(
        name,
        unused -> {
          Path path = manifests.list(name);
          byte[] content = folder.read(path);
          if (content == null) {
            throw new ColonnadeException(
                LocalPaths.show(path) + " is missing; it lists files of the table");
          }
          return ChecksummedJson.parse(content, LocalPaths.show(path), ManifestJson::decodeFiles);
        });
  }

  private static long bytesOf(Collection<StoredFile> files) {
    return files.stream()
        .map(StoredFile::description)
        .mapToLong(known -> ENTRY_BYTES + (known == null ? 0L : known.profile().length()))
        .sum();
  }
}
