package io.colonnade.storage.backend.snapshot.manager;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.snapshot.bucket.Backup;
import io.colonnade.storage.backend.snapshot.bucket.Bucket;
import io.colonnade.storage.files.Parallel;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/** Recognises Scylla Manager's folders and lists its backups. */
public final class ManagerBucket {
  private static final Pattern SHARED_FILES =
      Pattern.compile("(.*)/backup/sst/cluster/[^/]+/dc/[^/]+/node/.*");

  private ManagerBucket() {}

  public static boolean isRoot(FileTree tree, Path folder) {
    return tree.hasSubfolder(folder, "backup")
        && tree.hasSubfolder(below(folder, "backup", "meta"), "cluster");
  }

  public static Bucket open(FileTree tree, Path root) {
    List<FileEntry> clusters = tree.subfolders(below(root, "backup", "meta", "cluster"));
    List<Backup> backups = new ArrayList<>();
    for (FileEntry cluster : clusters) {
      List<FileEntry> nodes =
          tree.subfolders(below(cluster.path(), "dc")).stream()
              .flatMap(dataCentre -> tree.subfolders(below(dataCentre.path(), "node")).stream())
              .toList();
      List<ManifestFile> manifests =
          Parallel.map(nodes, node -> tree.files(node.path())).stream()
              .flatMap(List::stream)
              .map(file -> ManifestFile.of(root, cluster.name(), file))
              .filter(Objects::nonNull)
              .toList();
      String prefix = clusters.size() > 1 ? cluster.name() + "/" : "";
      manifests.stream()
          .map(ManifestFile::tag)
          .distinct()
          .forEach(tag -> backups.add(new ManagerBackup(tree, prefix + tag, tag, manifests)));
    }
    return new Bucket("Scylla Manager", FileTree.show(root), backups);
  }

  /** Refuses a folder in which Scylla Manager keeps the SSTables of all its backups together. */
  public static void requireUnshared(FileTree tree, Path folder) {
    Matcher shared = SHARED_FILES.matcher(folder.toString());
    if (shared.matches()) {
      Bucket bucket = open(tree, new Path(shared.group(1) + "/"));
      throw new ColonnadeException(
          ("%s holds the files of many Scylla Manager backups, which would bring deleted rows back if"
                  + " they were merged. Give the path %s, with a backup's name in the option snapshot"
                  + " (in a command, --tag). %s")
              .formatted(FileTree.show(folder), bucket.root(), bucket.listing()));
    }
  }

  static Path below(Path folder, String... names) {
    Path path = folder;
    for (String name : names) {
      path = Globs.child(path, name);
    }
    return path;
  }
}
