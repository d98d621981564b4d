package io.colonnade.storage.backend.snapshot;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.snapshot.definition.SystemSchemaFiles;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
import io.colonnade.storage.backend.snapshot.folder.TableFolders;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.backend.snapshot.folder.Tags;
import io.colonnade.storage.files.Parallel;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.sstable.Component;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Chooses, among the folders that paths name, those that hold a table's files. */
final class FolderChoice {
  private FolderChoice() {}

  /** Resolves paths and globs of table folders, snapshot folders or single Data.db files. */
  static TableFolders find(FileTree tree, List<String> paths, @Nullable String tag) {
    Set<Path> whole = new LinkedHashSet<>();
    Map<Path, Set<String>> partial = new LinkedHashMap<>();
    for (String path : paths) {
      boolean found = false;
      List<Path> folders = new ArrayList<>();
      for (FileEntry match : tree.expand(path)) {
        if (match.isFolder()) {
          folders.add(match.path());
          found = true;
        } else if (match.name().endsWith(Component.DATA.suffix())) {
          partial
              .computeIfAbsent(match.path().getParent(), parent -> new HashSet<>())
              .add(match.name());
          found = true;
        }
      }
      if (!found) {
        throw new ColonnadeException(
            "There is no folder or Data.db file at %s.%s"
                .formatted(path, Snapshots.suggestTags(tree, path)));
      }
      if (Globs.mayBePattern(path)) {
        requireOneNight(path, folders);
        requireTagOnEveryNode(tree, tree.qualify(path), folders);
      }
      folders.stream()
          .findFirst()
          .ifPresent(
              first ->
                  Buckets.requireUnshared(
                      tree,
                      Objects.requireNonNullElse(TableLocation.of(first).dataDirectory(), first)));
      whole.addAll(folders);
    }
    return of(tree, List.copyOf(whole), partial, tag);
  }

  /** Lists whole folders, and folders of which only some Data.db files were chosen. */
  static TableFolders of(
      FileTree tree, List<Path> whole, Map<Path, Set<String>> partial, @Nullable String tag) {

    // Each file must be read only once, since the shards of old counters add up.
    Map<Path, TableFolder> folders = new LinkedHashMap<>();
    List<Path> chosen =
        withoutNamesakes(tree, tag == null ? whole : withoutUnusedDisks(tree, whole), tag);
    Parallel.map(
            chosen,
            folder ->
                TableFolder.list(tree, tag == null ? folder : Tags.folder(tree, folder, tag), null))
        .forEach(folder -> folders.putIfAbsent(folder.path(), folder));
    partial.forEach(
        (folder, names) ->
            folders.computeIfAbsent(folder, path -> TableFolder.list(tree, path, names)));
    folders.keySet().forEach(folder -> requireOutsideStore(tree, folder));
    return new TableFolders(List.copyOf(folders.values()));
  }

  /** Only a store's manifest says which of its files count, and what their write times are. */
  private static void requireOutsideStore(FileTree tree, Path folder) {
    for (Path above = folder; !above.isRoot(); above = above.getParent()) {
      if (above.getName().equals("_data")
          && tree.subfolders(above.getParent()).stream()
              .anyMatch(sibling -> sibling.name().equals("_manifest"))) {
        throw new ColonnadeException(
            "%s is inside a store's table; load %s instead"
                .formatted(FileTree.show(folder), FileTree.show(above.getParent())));
      }
    }
  }

  /** The folders that a path of the form {@code folders/snapshots/tag} starts with, if any. */
  static List<Path> tableFolders(FileTree tree, Path snapshot) {
    TableLocation location = TableLocation.of(snapshot);
    // Braces may span folders.
    return location.tag() == null || location.tag().contains("}")
        ? List.of()
        : tree.expand(location.tableFolder().toString()).stream().map(FileEntry::path).toList();
  }

  /** An older snapshot brings back the rows whose tombstones were purged before a later one. */
  private static void requireOneNight(String glob, List<Path> matches) {
    matches.stream()
        .filter(folder -> TableLocation.of(folder).tag() != null)
        .collect(groupingBy(Path::getParent, mapping(Path::getName, toList())))
        .forEach(
            (parent, tags) -> {
              if (tags.size() > 1) {
                throw new ColonnadeException(
                    "%s matches the snapshots %s in %s. Merged, they could bring deleted rows back; name one"
                        .formatted(glob, tags, FileTree.show(parent)));
              }
            });
  }

  /** A glob that ends in a tag would pass over a node that has the table but not the snapshot. */
  private static void requireTagOnEveryNode(FileTree tree, Path glob, List<Path> matches) {
    if (Globs.mayBePattern(glob.getName())) {
      return;
    }
    List<TableLocation> matched = matches.stream().map(TableLocation::of).toList();
    Set<Path> tagged = matched.stream().map(TableLocation::tableFolder).collect(toSet());
    Set<String> ids =
        matched.stream().map(TableLocation::id).filter(Objects::nonNull).collect(toSet());
    for (Path folder : tableFolders(tree, glob)) {
      if (!tagged.contains(folder)
          && ids.contains(TableLocation.of(folder).id())
          && !isUnused(tree, folder)) {
        throw Tags.missing(FileTree.show(folder), glob.getName(), Tags.of(tree, folder));
      }
    }
  }

  /**
   * When a table was dropped and created again, its name has several folders. This picks the
   * current one.
   */
  private static Path current(
      FileTree tree, List<Path> namesakes, List<Path> all, @Nullable String tag) {
    List<Path> candidates =
        namesakes.stream().filter(folder -> tag == null || Tags.has(tree, folder, tag)).toList();
    TableLocation any = TableLocation.of(namesakes.get(0));
    // Only one of a node's data directories has the schema.
    String id =
        Stream.concat(Stream.of(any), all.stream().map(TableLocation::of))
            .map(place -> new SystemSchemaFiles(tree, place.dataDirectory(), tag))
            .map(schema -> schema.tableIds(any.keyspace()).get(any.table()))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (candidates.size() > 1) {
      candidates =
          candidates.stream()
              .filter(
                  folder ->
                      id != null
                          ? id.equals(TableLocation.of(folder).id())
                          : tag != null
                              || !TableFolder.list(tree, folder, null).sstables().isEmpty())
              .toList();
    }
    if (candidates.size() != 1) {
      throw new ColonnadeException(
          "%s belong to different tables that had the name %s; give only the one to read"
              .formatted(namesakes.stream().map(FileTree::show).toList(), any.table()));
    }
    return candidates.get(0);
  }

  /**
   * A node makes a table's folder in each of its data directories, and may put nothing in some.
   * Such a folder has no snapshot either. It is left out if another folder of that table is in use.
   */
  private static List<Path> withoutUnusedDisks(FileTree tree, List<Path> folders) {
    if (folders.size() < 2) {
      return folders;
    }
    Set<Path> unused = folders.stream().filter(folder -> isUnused(tree, folder)).collect(toSet());
    Set<@Nullable String> used =
        folders.stream()
            .filter(folder -> !unused.contains(folder))
            .map(folder -> TableLocation.of(folder).id())
            .collect(toSet());
    return folders.stream()
        .filter(folder -> !unused.contains(folder) || !used.contains(TableLocation.of(folder).id()))
        .toList();
  }

  private static boolean isUnused(FileTree tree, Path folder) {
    TableLocation location = TableLocation.of(folder);
    return location.id() != null
        && location.tag() == null
        && Tags.of(tree, folder).isEmpty()
        && tree.files(folder).isEmpty();
  }

  private static List<Path> withoutNamesakes(
      FileTree tree, List<Path> folders, @Nullable String tag) {
    Map<List<Object>, List<Path>> byName =
        folders.stream()
            .collect(groupingBy(FolderChoice::nameOnNode, LinkedHashMap::new, toList()));
    List<Path> kept = new ArrayList<>();
    for (List<Path> named : byName.values()) {
      boolean oneTable =
          named.stream().map(folder -> TableLocation.of(folder).id()).distinct().count() == 1;
      kept.addAll(oneTable ? named : List.of(current(tree, named, folders, tag)));
    }
    return kept;
  }

  private static List<Object> nameOnNode(Path folder) {
    TableLocation location = TableLocation.of(folder);
    return location.id() == null
        ? List.of(folder)
        : List.of(location.tableFolder().getParent(), location.table());
  }
}
