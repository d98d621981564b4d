package io.colonnade.storage.backend.snapshot.folder;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.files.Parallel;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.sstable.Components;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The folders whose files together are one table: a node's data directories, or many nodes'. */
public final class TableFolders {
  private final List<TableFolder> folders;
  private final List<@Nullable SnapshotManifest> manifests = new ArrayList<>();

  public TableFolders(List<TableFolder> folders) {
    this.folders = folders;
    manifests.addAll(
        Parallel.map(folders, folder -> Optional.ofNullable(folder.manifest())).stream()
            .map(manifest -> manifest.orElse(null))
            .toList());
    for (int i = 0; i < folders.size(); i++) {
      SnapshotManifest manifest = manifests.get(i);
      if (manifest != null && !folders.get(i).isPartial()) {
        requireListedFiles(folders.get(i), manifest);
      }
    }
  }

  public List<TableFolder> all() {
    return folders;
  }

  public List<Components> sstables() {
    return folders.stream().flatMap(folder -> folder.sstables().stream()).toList();
  }

  /** The manifest of one of the folders, if it has one. */
  public @Nullable SnapshotManifest manifest(TableFolder folder) {
    return manifests.get(folders.indexOf(folder));
  }

  /** The earliest time at which one of the snapshots was taken. */
  public @Nullable Instant createdAt() {
    return manifests.stream()
        .filter(Objects::nonNull)
        .map(SnapshotManifest::createdAt)
        .filter(Objects::nonNull)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  public String describe() {
    String first = FileTree.show(folders.get(0).path());
    return folders.size() == 1 ? first : "%s and %d more".formatted(first, folders.size() - 1);
  }

  /**
   * A listed file may be in another data directory of the same node. Such a directory has the same
   * manifest or none, whereas another node has a manifest of its own.
   */
  private void requireListedFiles(TableFolder folder, SnapshotManifest manifest) {
    Set<String> missing = new LinkedHashSet<>(manifest.dataFiles());
    missing.removeAll(folder.fileNames());
    for (int i = 0; i < folders.size() && !missing.isEmpty(); i++) {
      if (manifests.get(i) == null || manifest.equals(manifests.get(i))) {
        missing.removeAll(folders.get(i).fileNames());
      }
    }
    if (!missing.isEmpty()) {
      throw new ColonnadeException(
          ("%s is missing, though %s lists it. If the node has several data directories, give the"
                  + " snapshot's folder in each")
              .formatted(folder.show(missing.iterator().next()), SnapshotManifest.NAME));
    }
  }
}
