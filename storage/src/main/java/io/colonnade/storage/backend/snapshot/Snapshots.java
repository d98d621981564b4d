package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.bucket.Bucket;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.backend.snapshot.folder.Tags;
import io.colonnade.storage.backend.snapshot.ownership.Replicas;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.table.Table;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Opens the files that a server wrote: one table's, a data directory's or a backup tool's. */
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
    return table(
        paths, new FileTree(configuration), new SnapshotOptions(tag, cql, Replicas.QUORUM));
  }

  /** The same, in a pass that may already have listed some of the folders. */
  public static Table table(List<String> paths, FileTree tree, SnapshotOptions options) {
    if (paths.isEmpty()) {
      throw new ColonnadeException("No path was given to read SSTables from");
    }
    Bucket bucket = Buckets.at(tree, tree.qualify(paths.get(0)));
    if (bucket != null) {
      throw new ColonnadeException(
          "%s is a %s bucket, so name the table with the options keyspace and table, and the backup with the option snapshot. %s"
              .formatted(bucket.root(), bucket.tool(), bucket.listing()));
    }
    return new BackupTable(tree, pass -> FolderTable.atPaths(pass, paths, options));
  }

  /** The tables of a backup in a tool's bucket, or those of the data directories at a path. */
  public static ReadOnlyBackend open(String path, FileTree tree, SnapshotOptions options) {
    Bucket bucket = Buckets.at(tree, tree.qualify(path));
    return bucket == null
        ? new DataDirectory(tree, List.of(path), options)
        : new ToolBackup(tree, bucket, options);
  }

  /** The tables of several data directories, merged, or the one table of several folders. */
  public static ReadOnlyBackend merge(List<String> paths, FileTree tree, SnapshotOptions options) {
    return new DataDirectory(tree, paths, options);
  }

  /** Whether a path is the root of a backup tool's bucket. */
  public static boolean isBucket(FileTree tree, String path) {
    return Buckets.isRoot(tree, tree.qualify(path));
  }

  /** Refuses a path just above or below the root of a bucket, and says which path to give. */
  public static void requireNoBucketNear(FileTree tree, String path) {
    Buckets.requireNoRootNear(tree, tree.qualify(path));
  }

  /** Where the files come from of a table that this class opened. */
  public static Provenance provenance(Table table) {
    return ((BackupTable) table).provenance();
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
