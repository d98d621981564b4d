package io.colonnade.storage.backend.snapshot.manager;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.snapshot.bucket.SavedTable;
import io.colonnade.storage.backend.snapshot.folder.SSTableFiles;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.sstable.Components;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * A table in a node's manifest.
 *
 * @param size the sum of the files' sizes, which are not listed singly
 */
record ManagerTable(Path folder, String tag, List<String> names, long size, boolean usesTablets)
    implements SavedTable {
  private static final Pattern VERSIONED = Pattern.compile("(.+)\\.(" + ManifestFile.TAG + ")");

  @Override
  public String id() {
    return folder.getName();
  }

  @Override
  public List<Components> sstables(FileTree tree) {
    if (names.isEmpty()) {
      return List.of();
    }
    Map<String, FileEntry> versions = versions(tree);
    Map<String, FileEntry> found = new HashMap<>();
    for (String name : names) {
      FileEntry file = versions.get(name);
      if (file == null) {
        throw new ColonnadeException(
            FileTree.show(Globs.child(folder, name))
                + " is missing, though the backup's manifest lists it");
      }
      found.put(name, file);
    }
    long total = found.values().stream().mapToLong(FileEntry::length).sum();
    if (total != size) {
      throw new ColonnadeException(
          "The files of %s in %s have %d bytes, but its manifest lists %d; one is damaged or was overwritten"
              .formatted(tag, FileTree.show(folder), total, size));
    }
    return SSTableFiles.group(tree, found);
  }

  /**
   * Each file as it was in this backup. A backup that overwrites a file keeps the old one, with its
   * own tag as a suffix. The right version therefore has the earliest tag after this backup's, and
   * is the file without a suffix if there is no such tag.
   */
  private Map<String, FileEntry> versions(FileTree tree) {
    Map<String, FileEntry> current = new HashMap<>();
    Map<String, FileEntry> overwritten = new HashMap<>();
    // The listing is in the order of names, and so of tags.
    for (FileEntry file : tree.files(folder)) {
      Matcher versioned = VERSIONED.matcher(file.name());
      if (!versioned.matches()) {
        current.put(file.name(), file);
      } else if (versioned.group(2).compareTo(tag) > 0) {
        overwritten.putIfAbsent(versioned.group(1), file);
      }
    }
    current.putAll(overwritten);
    return current;
  }
}
