package io.colonnade.storage.backend.snapshot.folder;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.files.hadoop.HadoopComponents;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Components;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts files together into SSTables by their names, such as {@code nb-1-big-Data.db}. */
public final class SSTableFiles {
  private SSTableFiles() {}

  /** What all the names of one SSTable start with, such as {@code nb-1-big-}. */
  static String prefix(String fileName) {
    return fileName.substring(0, fileName.lastIndexOf('-') + 1);
  }

  /** Null for a file that Colonnade never needs, such as part of a storage-attached index. */
  public static @Nullable Component component(String fileName) {
    return Component.withSuffix(fileName.substring(fileName.lastIndexOf('-') + 1));
  }

  /**
   * The SSTables that some files make up.
   *
   * @param files each file by the name that the server gave it, which a backup tool may have
   *     changed
   */
  public static List<Components> group(FileTree tree, Map<String, FileEntry> files) {
    Map<String, Map<Component, FileEntry>> groups = new TreeMap<>();
    files.forEach(
        (name, file) -> {
          Component component = component(name);
          if (component != null) {
            groups
                .computeIfAbsent(prefix(name), prefix -> new EnumMap<>(Component.class))
                .put(component, file);
          }
        });
    List<Components> sstables = new ArrayList<>();
    groups.forEach(
        (prefix, parts) -> {
          var data =
              Globs.child(
                  parts.values().iterator().next().folder(), prefix + Component.DATA.suffix());
          if (parts.containsKey(Component.DATA)) {
            sstables.add(HadoopComponents.of(tree.configuration(), data, parts));
          } else if (parts.containsKey(Component.STATISTICS)
              || parts.containsKey(Component.INDEX)
              || parts.containsKey(Component.PARTITIONS)) {
            throw new ColonnadeException(
                FileTree.show(data) + " is missing, though other components of it are there");
          }
        });
    return sstables;
  }
}
