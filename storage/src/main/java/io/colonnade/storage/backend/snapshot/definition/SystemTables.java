package io.colonnade.storage.backend.snapshot.definition;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.backend.snapshot.folder.Tags;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.sstable.Components;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The tables in which one node describes itself, its peers and the schema. */
public interface SystemTables {
  /**
   * The rows of a table, or none if its files are not there.
   *
   * @param partition the text key of the only partition to read, or null for all
   * @param columns those to read besides the key, if the files have them
   */
  List<SystemRow> rows(
      String keyspace, String table, @Nullable String partition, String... columns);

  /** The tables whose SSTables a function finds by keyspace and name. */
  static SystemTables of(BiFunction<String, String, List<Components>> sstables) {
    return (keyspace, table, partition, columns) ->
        SchemaRows.read(sstables.apply(keyspace, table), table, partition, Set.of(columns));
  }

  /** Each table's snapshot with this tag if it has one, and otherwise its live files. */
  static SystemTables inDirectory(FileTree tree, @Nullable Path directory, @Nullable String tag) {
    return (keyspace, table, partition, columns) -> {
      List<SystemRow> rows = new ArrayList<>();
      for (Path folder : folders(tree, directory, keyspace, table)) {
        Path chosen =
            tag != null && Tags.has(tree, folder, tag) ? Tags.folder(tree, folder, tag) : folder;
        rows.addAll(read(tree, chosen, partition, Set.of(columns)));
      }
      return rows;
    };
  }

  /** Whether a data directory has a snapshot with this tag of one of its system tables. */
  static boolean hasSnapshot(
      FileTree tree, @Nullable Path directory, String keyspace, String table, String tag) {
    return folders(tree, directory, keyspace, table).stream()
        .anyMatch(folder -> Tags.has(tree, folder, tag));
  }

  private static List<Path> folders(
      FileTree tree, @Nullable Path directory, String keyspace, String table) {
    return directory == null
        ? List.of()
        : tree.subfolders(Globs.child(directory, keyspace)).stream()
            .map(FileEntry::path)
            .filter(folder -> TableLocation.of(folder).table().equals(table))
            .toList();
  }

  /** A running server often compacts these tables, so a read whose files have gone is repeated. */
  private static List<SystemRow> read(
      FileTree tree, Path folder, @Nullable String partition, Set<String> columns) {
    int attemptsLeft = 5;
    while (true) {
      try {
        List<Components> files = TableFolder.list(tree, folder, null).sstables();
        return SchemaRows.read(files, TableLocation.of(folder).table(), partition, columns);
      } catch (ColonnadeException e) {
        if (--attemptsLeft == 0 || Objects.equals(tree.list(folder), tree.listAgain(folder))) {
          throw e;
        }
      }
    }
  }
}
