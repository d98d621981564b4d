package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.bucket.Bucket;
import io.colonnade.storage.backend.snapshot.manager.ManagerBucket;
import io.colonnade.storage.backend.snapshot.medusa.MedusaBucket;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Recognises the buckets of the backup tools that Colonnade knows. */
final class Buckets {
  private Buckets() {}

  static boolean isRoot(FileTree tree, Path folder) {
    return MedusaBucket.isRoot(tree, folder) || ManagerBucket.isRoot(tree, folder);
  }

  /** The bucket that has this root, or null if there is none. */
  static @Nullable Bucket at(FileTree tree, Path root) {
    if (MedusaBucket.isRoot(tree, root)) {
      return MedusaBucket.open(tree, root);
    }
    return ManagerBucket.isRoot(tree, root) ? ManagerBucket.open(tree, root) : null;
  }

  /**
   * For a path at which nothing was found: refuses it if a bucket's root is just above or below.
   */
  static void requireNoRootNear(FileTree tree, Path folder) {
    List<Path> roots =
        tree.subfolders(folder).stream()
            .map(FileEntry::path)
            .filter(child -> isRoot(tree, child))
            .toList();
    if (roots.isEmpty()
        && folder.getName().equals("backup")
        && ManagerBucket.isRoot(tree, folder.getParent())) {
      roots = List.of(folder.getParent());
    }
    if (!roots.isEmpty()) {
      throw new ColonnadeException(
          "%s is not the root of a backup tool's bucket. Give the path %s"
              .formatted(
                  FileTree.show(folder),
                  String.join(" or ", roots.stream().map(FileTree::show).toList())));
    }
  }

  /**
   * Refuses a data directory or a table's folder in which a tool mixes the files of its backups.
   */
  static void requireUnshared(FileTree tree, Path folder) {
    // Later queries need not list these folders again.
    FileTree around = tree.separatePass();
    ManagerBucket.requireUnshared(around, folder);
    MedusaBucket.requireUnshared(around, folder);
  }
}
