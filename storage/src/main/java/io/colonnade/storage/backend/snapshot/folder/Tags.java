package io.colonnade.storage.backend.snapshot.folder;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** The snapshots of a table's folder, by their tags. */
public final class Tags {
  private Tags() {}

  public static boolean has(FileTree tree, Path folder, String tag) {
    return tag.equals(TableLocation.of(folder).tag()) || of(tree, folder).contains(tag);
  }

  public static Path folder(FileTree tree, Path folder, String tag) {
    if (!has(tree, folder, tag)) {
      throw missing(FileTree.show(folder), tag, of(tree, folder));
    }
    return tag.equals(TableLocation.of(folder).tag())
        ? folder
        : Globs.child(Globs.child(folder, TableLocation.SNAPSHOTS), tag);
  }

  public static List<String> of(FileTree tree, Path folder) {
    return tree.subfolders(Globs.child(folder, TableLocation.SNAPSHOTS)).stream()
        .map(FileEntry::name)
        .toList();
  }

  /** The tags that any of these tables' folders has, in order. */
  public static List<String> of(FileTree tree, List<Path> folders) {
    return folders.stream().flatMap(any -> of(tree, any).stream()).distinct().sorted().toList();
  }

  public static ColonnadeException missing(String place, String tag, List<String> tags) {
    return new ColonnadeException("%s has no snapshot '%s'; it has %s".formatted(place, tag, tags));
  }
}
