package io.colonnade.storage.snapshot;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.hadoop.FileTree;
import io.colonnade.storage.table.Table;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Opens the files of one table that a server wrote. */
public final class Snapshots {
  private Snapshots() {}

  /**
   * The table that all these files merge into.
   *
   * @param paths snapshot folders, live table folders or Data.db files, or globs of them
   * @param cql the table's definition, in place of any found with the files
   * @param tag reads this snapshot of each table folder instead of its live files
   */
  public static Table table(
      List<String> paths, Configuration configuration, @Nullable String cql, @Nullable String tag) {
    if (paths.isEmpty()) {
      throw new ColonnadeException("No path was given to read SSTables from");
    }
    FileTree tree = new FileTree(configuration);
    return table(tree, FolderChoice.find(tree, paths, tag), cql, true);
  }

  /** Whether a path is named as a server names a table's folder, which may still be empty. */
  public static boolean isServersFolder(String path) {
    return TableLocation.of(new Path(path)).id() != null;
  }

  /** Unless the table is {@code alone}, CQL that names only other tables does not apply to it. */
  static Table table(FileTree tree, TableFolders folders, @Nullable String cql, boolean alone) {
    return new SnapshotTable(new SchemaSources(tree, folders).resolve(cql, alone), folders);
  }
}
