package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.definition.SystemSchemaFiles;
import io.colonnade.storage.backend.snapshot.folder.SnapshotManifest;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.backend.snapshot.folder.Tags;
import io.colonnade.storage.backend.snapshot.ownership.Replicas;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The keyspaces and tables of a server's data directory, read-only. The paths may name several
 * directories, which are merged, or the folders of a single table. It lists each folder once, so
 * open it again to see later changes.
 */
public final class DataDirectory extends ReadOnlyBackend {
  /** The keyspace in which a single table is shown if nothing names its own. */
  private static final String DEFAULT_KEYSPACE = "default";

  private final FileTree tree;
  private final List<String> paths;
  private final @Nullable String tag;
  private final SnapshotOptions options;
  private final List<Path> roots;
  private final boolean isOneTable;
  private @Nullable Table onlyTable;

  DataDirectory(FileTree tree, List<String> paths, SnapshotOptions options) {
    this.tree = tree;
    this.paths = paths;
    this.options = options;
    tag = options.tag();
    roots = paths.stream().flatMap(path -> folders(path).stream()).distinct().toList();
    isOneTable = !roots.isEmpty() && isTableFolder(roots.get(0));
    for (String path : paths.subList(1, paths.size())) {
      if (isTableFolder(folders(path).get(0)) != isOneTable) {
        throw new ColonnadeException(
            "Of %s and %s, only one is a table's folder. Give data directories, or one table's folders"
                .formatted(paths.get(0), path));
      }
    }
  }

  private List<Path> folders(String path) {
    List<Path> folders =
        tree.expand(path).stream().filter(FileEntry::isFolder).map(FileEntry::path).toList();
    if (!folders.isEmpty()) {
      Buckets.requireUnshared(tree, folders.get(0));
    } else if (paths.size() > 1) {
      // The others would pass for the whole.
      throw new ColonnadeException(
          "There is no folder at %s.%s".formatted(path, Snapshots.suggestTags(tree, path)));
    }
    return folders;
  }

  private String shownPaths() {
    return String.join(", ", paths.stream().map(tree::qualify).map(FileTree::show).toList());
  }

  /**
   * Finds the directories that a path names.
   *
   * @param tag shows only the tables that have this snapshot, as they are in it
   * @param cql the definition of one table, or a script of any number of them
   */
  public static DataDirectory open(
      String path, Configuration configuration, @Nullable String tag, @Nullable String cql) {
    return new DataDirectory(
        new FileTree(configuration), List.of(path), new SnapshotOptions(tag, cql, Replicas.QUORUM));
  }

  @Override
  public @Nullable String backupName() {
    return tag;
  }

  @Override
  public List<Listed> backups() {
    Map<String, Map<Path, Path>> byTagAndRoot = new TreeMap<>();
    for (Path root : roots) {
      for (Path table : isOneTable ? List.of(root) : everyTableFolder(root)) {
        for (String name : Tags.of(tree, table)) {
          byTagAndRoot
              .computeIfAbsent(name, any -> new HashMap<>())
              .putIfAbsent(root, Tags.folder(tree, table, name));
        }
      }
    }
    List<Listed> listed = new ArrayList<>();
    byTagAndRoot.forEach(
        (name, folders) -> {
          Instant time =
              folders.values().stream()
                  .map(folder -> SnapshotManifest.createdAt(tree, folder))
                  .filter(Objects::nonNull)
                  .min(Comparator.naturalOrder())
                  .orElse(null);
          List<String> missing =
              roots.stream()
                  .filter(root -> !folders.containsKey(root))
                  .map(FileTree::show)
                  .toList();
          listed.add(new Listed(name, time, folders.size(), missing));
        });
    return listed;
  }

  @Override
  public String description() {
    return shownPaths() + (tag == null ? "" : " (snapshot " + tag + ")");
  }

  @Override
  public List<String> keyspaces() {
    if (isOneTable) {
      return List.of(keyspaceOf(onlyTable().schema()));
    }
    requireTag();
    Set<String> names = new TreeSet<>();
    for (Path root : roots) {
      Set<String> defined = new SystemSchemaFiles(tree, root, tag).keyspaces().keySet();
      names.addAll(defined);
      for (FileEntry keyspace : tree.subfolders(root)) {
        // A dropped keyspace keeps its folder.
        if (!defined.contains(keyspace.name())
            && !tableFolders(root, keyspace.name(), any -> true).isEmpty()) {
          names.add(keyspace.name());
        }
      }
    }
    if (names.isEmpty()) {
      roots.forEach(root -> Buckets.requireNoRootNear(tree, root));
    }
    return List.copyOf(names);
  }

  @Override
  public @Nullable Map<String, String> keyspace(String keyspace) {
    if (isOneTable) {
      return keyspaces().contains(keyspace) ? Map.of() : null;
    }
    return roots.stream()
        .map(root -> new SystemSchemaFiles(tree, root, tag).keyspaces().get(keyspace))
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
    requireTag();
    return roots.stream()
        .flatMap(root -> tableFolders(root, keyspace, any -> true).keySet().stream())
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
    if (!has(keyspace, name)) {
      requireTag();
      return null;
    }
    return new BackupTable(
        tree, pass -> new DataDirectory(pass, paths, options).contents(keyspace, name));
  }

  private Table onlyTable() {
    if (onlyTable == null) {
      onlyTable = Snapshots.table(paths, tree, options);
    }
    return onlyTable;
  }

  private boolean has(String keyspace, String name) {
    return roots.stream().anyMatch(root -> !tableFolders(root, keyspace, name::equals).isEmpty());
  }

  private TableContents contents(String keyspace, String name) {
    if (!has(keyspace, name)) {
      throw new ColonnadeException(
          "The table %s.%s has changed since it was loaded: it is no longer in %s"
              .formatted(keyspace, name, description()));
    }
    // A node that has the table but lacks the snapshot must fail the read, not be left out of it.
    List<Path> found =
        roots.stream()
            .flatMap(root -> allFolders(root, keyspace, name::equals).values().stream())
            .flatMap(List::stream)
            .toList();
    List<String> passedOver = new ArrayList<>();
    paths.forEach(path -> passedOver.addAll(NodeGlobs.passedOver(tree, path)));
    roots.stream()
        .filter(root -> !tree.hasSubfolder(root, keyspace))
        .forEach(root -> passedOver.add(FileTree.show(root)));
    return new FolderTable(tree, FolderChoice.of(tree, found, Map.of(), tag), options)
        .contents(roots, passedOver, false);
  }

  /** A mistyped tag must not look like a directory that has no tables. */
  private void requireTag() {
    if (tag == null) {
      return;
    }
    List<Path> seen = new ArrayList<>();
    for (Path root : roots) {
      for (FileEntry keyspace : tree.subfolders(root)) {
        for (FileEntry table : tree.subfolders(keyspace.path())) {
          if (Tags.has(tree, table.path(), tag)) {
            return;
          }
          seen.add(table.path());
        }
      }
    }
    roots.forEach(root -> Buckets.requireNoRootNear(tree, root));
    if (!seen.isEmpty()) {
      throw Tags.missing(shownPaths(), tag, Tags.of(tree, seen));
    }
  }

  private List<Path> everyTableFolder(Path root) {
    return tree.subfolders(root).stream()
        .flatMap(keyspace -> tree.subfolders(keyspace.path()).stream())
        .map(FileEntry::path)
        .toList();
  }

  private static String keyspaceOf(TableSchema schema) {
    return schema.keyspace().isEmpty() ? DEFAULT_KEYSPACE : schema.keyspace();
  }

  private boolean isTableFolder(Path folder) {
    return TableLocation.of(folder).id() != null
        || TableFolder.holdsSSTables(tree, folder)
        || holds(folder, TableFolder.SCHEMA)
        // Only a manifest tells a snapshot from a table in a keyspace named "snapshots".
        || tree.subfolders(folder).stream()
            .filter(child -> child.name().equals(TableLocation.SNAPSHOTS))
            .flatMap(snapshots -> tree.subfolders(snapshots.path()).stream())
            .anyMatch(snapshot -> holds(snapshot.path(), SnapshotManifest.NAME));
  }

  private boolean holds(Path folder, String name) {
    return tree.files(folder).stream().anyMatch(file -> file.name().equals(name));
  }

  /** The folders of a keyspace's tables by name. Names are matched, never made into paths. */
  private Map<String, List<Path>> allFolders(Path root, String keyspace, Predicate<String> wanted) {
    Map<String, List<Path>> tables = new TreeMap<>();
    tree.subfolders(root).stream()
        .filter(folder -> folder.name().equals(keyspace))
        .flatMap(folder -> tree.subfolders(folder.path()).stream())
        .map(FileEntry::path)
        .filter(folder -> wanted.test(TableLocation.of(folder).table()))
        .filter(folder -> tag != null || isTableFolder(folder))
        .forEach(
            folder ->
                tables
                    .computeIfAbsent(TableLocation.of(folder).table(), name -> new ArrayList<>())
                    .add(folder));
    return tables;
  }

  /**
   * Leaves out the tables that lack the snapshot or, if there is no tag, those that were dropped.
   */
  private Map<String, List<Path>> tableFolders(
      Path root, String keyspace, Predicate<String> wanted) {
    Map<String, List<Path>> tables = allFolders(root, keyspace, wanted);
    if (tag != null) {
      tables
          .values()
          .removeIf(folders -> folders.stream().noneMatch(folder -> Tags.has(tree, folder, tag)));
    } else if (!tables.isEmpty()) {
      SystemSchemaFiles schema = new SystemSchemaFiles(tree, root, null);
      if (!schema.keyspaces().isEmpty()) {
        tables.keySet().retainAll(schema.tableIds(keyspace).keySet());
      }
    }
    return tables;
  }
}
