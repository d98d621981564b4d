package io.colonnade.storage.snapshot;

import io.colonnade.storage.hadoop.FileEntry;
import io.colonnade.storage.hadoop.FileTree;
import io.colonnade.storage.schema.Column;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.table.Backend;
import io.colonnade.storage.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The keyspaces and tables of a server's data directory, read-only. The path may be a glob, whose
 * directories merge, or the folder of one table, which is then the only one.
 */
public final class DataDirectory implements Backend {
  /** Where a lone table is shown if nothing names its keyspace. */
  private static final String DEFAULT_KEYSPACE = "default";

  private final FileTree tree;
  private final String path;
  private final @Nullable String tag;
  private final @Nullable String cql;
  private final List<Path> roots;
  private final boolean isOneTable;
  private @Nullable Table onlyTable;

  private DataDirectory(FileTree tree, String path, @Nullable String tag, @Nullable String cql) {
    this.tree = tree;
    this.path = path;
    this.tag = tag;
    this.cql = cql;
    roots = tree.expand(path).stream().filter(FileEntry::isFolder).map(FileEntry::path).toList();
    isOneTable = !roots.isEmpty() && isTableFolder(roots.get(0));
  }

  /**
   * Finds the directories that a path names.
   *
   * @param tag shows only the tables that have this snapshot, as they are in it
   * @param cql the definition of one table, or a script of any number of them
   */
  public static DataDirectory open(
      String path, Configuration configuration, @Nullable String tag, @Nullable String cql) {
    return new DataDirectory(new FileTree(configuration), path, tag, cql);
  }

  @Override
  public String description() {
    return FileTree.show(tree.qualify(path)) + (tag == null ? "" : " (snapshot " + tag + ")");
  }

  @Override
  public List<String> keyspaces() {
    if (isOneTable) {
      return List.of(keyspaceOf(onlyTable().schema()));
    }
    Set<String> names = new TreeSet<>();
    for (Path root : roots) {
      Set<String> defined = new SchemaTables(tree, root, tag).keyspaces().keySet();
      names.addAll(defined);
      for (FileEntry keyspace : tree.subfolders(root)) {
        // A dropped keyspace keeps its folder.
        if (!defined.contains(keyspace.name()) && !tableFolders(root, keyspace.name()).isEmpty()) {
          names.add(keyspace.name());
        }
      }
    }
    return List.copyOf(names);
  }

  @Override
  public @Nullable Map<String, String> keyspace(String keyspace) {
    if (isOneTable) {
      return keyspaces().contains(keyspace) ? Map.of() : null;
    }
    return roots.stream()
        .map(root -> new SchemaTables(tree, root, tag).keyspaces().get(keyspace))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(() -> tables(keyspace).isEmpty() ? null : Map.of());
  }

  @Override
  public List<String> tables(String keyspace) {
    if (isOneTable) {
      TableSchema only = onlyTable().schema();
      return keyspaceOf(only).equals(keyspace) ? List.of(only.name()) : List.of();
    }
    return roots.stream()
        .flatMap(root -> tableFolders(root, keyspace).keySet().stream())
        .distinct()
        .sorted()
        .toList();
  }

  @Override
  public @Nullable Table table(String keyspace, String name) {
    if (isOneTable) {
      Table only = onlyTable();
      return keyspaceOf(only.schema()).equals(keyspace) && only.schema().name().equals(name)
          ? only
          : null;
    }
    List<Path> found = new ArrayList<>();
    for (Path root : roots) {
      // A node that has the table but lacks the snapshot must fail the read, not be left out of it.
      List<Path> namesakes = allFolders(root, keyspace).get(name);
      if (namesakes != null) {
        found.addAll(namesakes);
      }
    }
    if (found.isEmpty() || !tables(keyspace).contains(name)) {
      return null;
    }
    return Snapshots.table(tree, FolderChoice.of(tree, found, Map.of(), tag), cql, false);
  }

  @Override
  public void createKeyspace(String keyspace, Map<String, String> properties) {
    throw SnapshotTable.readOnly(description());
  }

  @Override
  public void dropKeyspace(String keyspace) {
    throw SnapshotTable.readOnly(description());
  }

  @Override
  public Table createTable(TableSchema schema) {
    throw SnapshotTable.readOnly(description());
  }

  @Override
  public Table stageTable(TableSchema schema, boolean replace) {
    throw SnapshotTable.readOnly(description());
  }

  @Override
  public void dropTable(String keyspace, String name) {
    throw SnapshotTable.readOnly(description());
  }

  @Override
  public void alterTable(String keyspace, String name, List<Column> add, List<Column> drop) {
    throw SnapshotTable.readOnly(description());
  }

  private Table onlyTable() {
    if (onlyTable == null) {
      onlyTable = Snapshots.table(tree, FolderChoice.of(tree, roots, Map.of(), tag), cql, true);
    }
    return onlyTable;
  }

  private static String keyspaceOf(TableSchema schema) {
    return schema.keyspace().isEmpty() ? DEFAULT_KEYSPACE : schema.keyspace();
  }

  private boolean isTableFolder(Path folder) {
    return TableLocation.of(folder).id() != null
        || Objects.requireNonNullElse(tree.list(folder), List.<FileEntry>of()).stream()
            .anyMatch(
                entry ->
                    entry.name().endsWith(Component.DATA.suffix())
                        || entry.name().equals(TableFolder.SCHEMA));
  }

  /** The folders of a keyspace's tables by name. Names are matched, never made into paths. */
  private Map<String, List<Path>> allFolders(Path root, String keyspace) {
    Map<String, List<Path>> tables = new TreeMap<>();
    tree.subfolders(root).stream()
        .filter(folder -> folder.name().equals(keyspace))
        .flatMap(folder -> tree.subfolders(folder.path()).stream())
        .map(FileEntry::path)
        .filter(folder -> tag != null || isTableFolder(folder))
        .forEach(
            folder ->
                tables
                    .computeIfAbsent(TableLocation.of(folder).table(), name -> new ArrayList<>())
                    .add(folder));
    return tables;
  }

  /** Without the tables that lack the snapshot, or without those that were dropped. */
  private Map<String, List<Path>> tableFolders(Path root, String keyspace) {
    Map<String, List<Path>> tables = allFolders(root, keyspace);
    SchemaTables schema = new SchemaTables(tree, root, null);
    if (tag != null) {
      tables
          .values()
          .removeIf(folders -> folders.stream().noneMatch(folder -> Tags.has(tree, folder, tag)));
    } else if (!tables.isEmpty() && !schema.keyspaces().isEmpty()) {
      tables.keySet().retainAll(schema.tableIds(keyspace).keySet());
    }
    return tables;
  }
}
