package io.colonnade.storage.backend.snapshot.medusa;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.snapshot.bucket.Backup;
import io.colonnade.storage.backend.snapshot.bucket.Bucket;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** Recognises Medusa's folders and lists its backups. */
public final class MedusaBucket {
  static final String DATA = "data";

  private static final String INDEX = "index";
  private static final String BACKUP_INDEX = "backup_index";

  /** Every folder beside a shared one is a backup, so a few are enough to recognise it. */
  private static final int SIBLINGS_TRIED = 3;

  private MedusaBucket() {}

  public static boolean isRoot(FileTree tree, Path folder) {
    return tree.hasSubfolder(folder, INDEX)
        && tree.hasSubfolder(Globs.child(folder, INDEX), BACKUP_INDEX);
  }

  public static Bucket open(FileTree tree, Path root) {
    List<FileEntry> indexes = tree.subfolders(Globs.child(Globs.child(root, INDEX), BACKUP_INDEX));
    List<Backup> backups =
        indexes.stream().<Backup>map(index -> new MedusaBackup(tree, root, index.path())).toList();
    return new Bucket("Medusa", FileTree.show(root), backups);
  }

  /** Refuses a data directory that is the folder which a node's differential backups share. */
  public static void requireUnshared(FileTree tree, Path directory) {
    Path node = directory.getParent();
    if (!directory.getName().equals(DATA) || node.isRoot()) {
      return;
    }
    List<FileEntry> backups;
    try {
      backups = tree.subfolders(node).stream().filter(any -> !any.name().equals(DATA)).toList();
      if (backups.stream().limit(SIBLINGS_TRIED).noneMatch(any -> isBackup(tree, any.path()))) {
        return;
      }
    } catch (ColonnadeException e) {
      // A user may have the right to read a data directory, but not the folders around it.
      return;
    }
    throw new ColonnadeException(
        ("%s holds the files of many Medusa backups, which would bring deleted rows back if they were"
                + " merged. Give the path %s, with one of %s in the option snapshot (in a command, --tag)")
            .formatted(
                FileTree.show(directory),
                FileTree.show(node.getParent()),
                backups.stream().map(FileEntry::name).toList()));
  }

  private static boolean isBackup(FileTree tree, Path folder) {
    return tree.files(Globs.child(folder, "meta")).stream()
        .anyMatch(file -> file.name().equals("tokenmap.json") || file.name().equals("schema.cql"));
  }
}
