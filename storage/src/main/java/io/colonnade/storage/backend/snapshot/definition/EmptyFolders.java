package io.colonnade.storage.backend.snapshot.definition;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.snapshot.folder.SnapshotManifest;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
import io.colonnade.storage.backend.snapshot.folder.TableFolders;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.backend.snapshot.folder.Tags;
import io.colonnade.storage.files.hadoop.FileTree;
import java.util.List;

/** Keeps a wrong path or half a backup from reading as an empty table, or as an empty node. */
final class EmptyFolders {
  /** How Cassandra's tags start for the snapshot that it takes before a TRUNCATE. */
  private static final String TRUNCATED = "truncated-";

  private EmptyFolders() {}

  /** Refuses a folder without SSTables, unless all that is known says it should have none. */
  static void check(FileTree tree, TableFolders folders, boolean defined) {
    boolean hasFiles = !folders.sstables().isEmpty();
    boolean finished =
        folders.all().stream()
            .anyMatch(
                folder -> folder.has(SnapshotManifest.NAME) || folder.has(TableFolder.SCHEMA));
    for (TableFolder folder : folders.all()) {
      if (!folder.sstables().isEmpty()) {
        continue;
      }
      // Of a node's data directories, some may get neither files nor the manifest.
      if (folder.location().tag() != null && !hasFiles && !finished) {
        throw refusal(
            folder,
            "has neither SSTables nor a %s; it is not a finished snapshot"
                .formatted(SnapshotManifest.NAME));
      }
      check(tree, folder, defined || hasFiles);
    }
  }

  private static void check(FileTree tree, TableFolder folder, boolean defined) {
    if (defined && folder.has(SnapshotManifest.NAME)) {
      return;
    }
    List<String> tags = Tags.of(tree, folder.path());
    boolean serversName = folder.location().id() != null;
    if (!tags.isEmpty()) {
      if (!isInLiveSchema(tree, folder)
          || tags.stream().anyMatch(tag -> isBackup(tree, folder, tag))) {
        throw refusal(
            folder,
            "has no SSTables of its own; set the snapshot option to one of %s (in a command, --tag)"
                .formatted(tags));
      }
    } else if (TableFolder.holdsSSTables(tree, Globs.child(folder.path(), TableLocation.BACKUPS))
        && !isInLiveSchema(tree, folder)) {
      throw refusal(
          folder,
          "holds only incremental backups; give its folder backups as a path, beside the snapshot that they follow");
    } else if (!serversName && !folder.subfolders().isEmpty()) {
      throw refusal(
          folder,
          folder.path().getName().equals(TableLocation.SNAPSHOTS)
              ? "holds the snapshots %s; add one of them to the path".formatted(folder.subfolders())
              : "holds no SSTables, only folders; give one table's folder, or make it the path of a catalog");
    } else if (!defined
        || (!serversName && !folder.has(TableFolder.SCHEMA) && !folder.fileNames().isEmpty())) {
      throw refusal(folder, "holds no SSTables (files named like nb-1-big-Data.db)");
    }
  }

  /**
   * Whether the folder may be a copy of this snapshot alone, which looks exactly like a table that
   * was emptied after the snapshot.
   */
  private static boolean isBackup(FileTree tree, TableFolder folder, String tag) {
    return !tag.startsWith(TRUNCATED)
        && TableFolder.holdsSSTables(tree, Tags.folder(tree, folder.path(), tag));
  }

  private static boolean isInLiveSchema(FileTree tree, TableFolder folder) {
    TableLocation place = folder.location();
    return new SystemSchemaFiles(tree, place.dataDirectory(), null)
        .tableIds(place.keyspace())
        .containsKey(place.table());
  }

  private static ColonnadeException refusal(TableFolder folder, String reason) {
    return new ColonnadeException(FileTree.show(folder.path()) + " " + reason);
  }
}
