package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.backend.snapshot.folder.Tags;
import io.colonnade.storage.files.hadoop.FileTree;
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
    return table(paths, new FileTree(configuration), cql, tag);
  }

  /** The same, in a pass that may already have listed some of the folders. */
  public static Table table(
      List<String> paths, FileTree tree, @Nullable String cql, @Nullable String tag) {
    if (paths.isEmpty()) {
      throw new ColonnadeException("No path was given to read SSTables from");
    }
    return new BackupTable(tree, pass -> FolderChoice.find(pass, paths, tag), cql, true);
  }

  /** Whether a path is named as a server names a table's folder, which may still be empty. */
  public static boolean isServersFolder(String path) {
    return TableLocation.of(new Path(path)).id() != null;
  }

  /** Whether a folder has SSTables and no folders, which rules out a store. */
  public static boolean holdsOnlySSTables(FileTree tree, String path) {
    Path folder = tree.qualify(path);
    return TableFolder.holdsSSTables(tree, folder) && tree.subfolders(folder).isEmpty();
  }

  /** For a path to a snapshot that does not exist, a sentence that lists those that do. */
  public static String suggestTags(FileTree tree, String path) {
    Path missing = tree.qualify(path);
    List<String> tags = Tags.of(tree, FolderChoice.tableFolders(tree, missing));
    return tags.isEmpty()
        ? ""
        : " There is no snapshot '%s'; there are %s.".formatted(missing.getName(), tags);
  }
}
