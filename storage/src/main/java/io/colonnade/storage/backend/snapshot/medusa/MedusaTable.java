package io.colonnade.storage.backend.snapshot.medusa;

import static io.colonnade.storage.backend.snapshot.bucket.ManifestCache.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.snapshot.bucket.SavedTable;
import io.colonnade.storage.backend.snapshot.folder.SSTableFiles;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Components;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;

/**
 * A table in a node's manifest.
 *
 * @param sizes the listed size of each file, by its folder and its name
 */
record MedusaTable(String id, Map<Path, Map<String, Long>> sizes) implements SavedTable {

  /** The tables of a manifest by keyspace and name, with their files below the node's folder. */
  static Map<String, Map<String, SavedTable>> parseManifest(InputStream in, Path node)
      throws IOException {
    JsonNode manifest = JSON.readTree(in);
    if (!manifest.isArray()) {
      throw new IOException("it holds no JSON array");
    }
    Map<String, Map<String, SavedTable>> keyspaces = new TreeMap<>();
    for (JsonNode section : manifest) {
      TableLocation table =
          TableLocation.of(Globs.child(node, section.required("columnfamily").asText()));
      String id = table.id();
      // A section that is not named as a table's folder is that of a secondary index.
      if (id != null) {
        keyspaces
            .computeIfAbsent(section.required("keyspace").asText(), keyspace -> new TreeMap<>())
            .put(table.table(), new MedusaTable(id, sizes(section.required("objects"), node)));
      }
    }
    return keyspaces;
  }

  @Override
  public List<Components> sstables(FileTree tree) {
    Map<String, FileEntry> found = new HashMap<>();
    sizes.forEach(
        (folder, listed) -> {
          Map<String, FileEntry> present = new HashMap<>();
          tree.files(folder).forEach(file -> present.put(file.name(), file));
          listed.forEach(
              (name, size) -> {
                FileEntry file = present.get(name);
                if (file == null) {
                  throw new ColonnadeException(
                      FileTree.show(Globs.child(folder, name))
                          + " is missing, though the backup's manifest lists it");
                }
                requireSize(file, size);
                found.put(name, file);
              });
        });
    return SSTableFiles.group(tree, found);
  }

  /** Cassandra rewrites two components in place, and Medusa then uploads them over the old ones. */
  private static void requireSize(FileEntry file, long size) {
    Component component = SSTableFiles.component(file.name());
    if (file.length() != size
        && component != Component.STATISTICS
        && component != Component.SUMMARY) {
      throw new ColonnadeException(
          ("%s has %d bytes, but the backup's manifest lists %d. It is damaged, or a later backup"
                  + " has overwritten it with another file of the same name")
              .formatted(FileTree.show(file.path()), file.length(), size));
    }
  }

  private static Map<Path, Map<String, Long>> sizes(JsonNode objects, Path node)
      throws IOException {
    Map<String, Map<String, Long>> byListedFolder = new HashMap<>();
    for (JsonNode object : objects) {
      String path = object.required("path").asText();
      int slash = path.lastIndexOf('/');
      String name = path.substring(slash + 1);
      // The SSTables of a secondary index are in a hidden subfolder, under names like the table's.
      boolean ofIndex = path.startsWith(".", path.lastIndexOf('/', slash - 1) + 1);
      if (!ofIndex && SSTableFiles.component(name) != null) {
        byListedFolder
            .computeIfAbsent(path.substring(0, slash + 1), folder -> new TreeMap<>())
            .put(name, object.required("size").asLong());
      }
    }
    Map<Path, Map<String, Long>> sizes = new HashMap<>();
    for (Map.Entry<String, Map<String, Long>> folder : byListedFolder.entrySet()) {
      sizes.put(relocate(folder.getKey(), node), folder.getValue());
    }
    return sizes;
  }

  /**
   * Finds {@code prefix/node/[backup/]data/keyspace/table} below the node's folder. The prefix is
   * ignored, since the bucket may have been moved.
   */
  private static Path relocate(String listed, Path node) throws IOException {
    List<String> parts = List.of(listed.split("/"));
    int data = parts.size() - 3;
    if (data < 1 || !parts.get(data).equals(MedusaBucket.DATA)) {
      throw new IOException("it lists files in '%s', which is no table's folder".formatted(listed));
    }
    int first = parts.get(data - 1).equals(node.getName()) ? data : data - 1;
    Path folder = node;
    for (String part : parts.subList(first, parts.size())) {
      folder = Globs.child(folder, part);
    }
    return folder;
  }
}
