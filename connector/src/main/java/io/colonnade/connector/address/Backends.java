package io.colonnade.connector.address;

import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.Options;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.cluster.Cluster;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.snapshot.SnapshotOptions;
import io.colonnade.storage.backend.snapshot.Snapshots;
import io.colonnade.storage.backend.snapshot.ownership.Replicas;
import io.colonnade.storage.backend.store.Store;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.table.Backend;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Chooses the back end that options name. */
public final class Backends {
  private Backends() {}

  static boolean isCluster(Options options) {
    return !options.has(Option.PATH) && !options.has(Option.PATHS);
  }

  public static Backend open(Options options, SessionSettings session) {
    return isCluster(options) ? cluster(options) : files(options, session.fileSystem(options));
  }

  /** The settings, if any, that say which cluster is meant. */
  static Map<String, String> contactPoints(Options options) {
    Map<String, String> settings = new HashMap<>(options.cluster());
    settings.keySet().retainAll(Set.of(ClusterSetting.HOST.key(), ClusterSetting.PORT.key()));
    return settings;
  }

  private static Backend cluster(Options options) {
    if (contactPoints(options).isEmpty()) {
      throw new ColonnadeException(
          "Nothing says where the data is: set path for files, or host or %s for a cluster"
              .formatted(ClusterSetting.HOST.key()));
    }
    for (Option option : List.of(Option.SNAPSHOT, Option.REPLICAS)) {
      if (options.has(option)) {
        throw new ColonnadeException(
            "Option %s needs the path of a data directory".formatted(option.key()));
      }
    }
    return Cluster.connect(options.cluster());
  }

  private static Backend files(Options options, Configuration configuration) {
    FileTree tree = new FileTree(configuration);
    if (options.paths().size() > 1) {
      return merged(options, tree);
    }
    String root = options.paths().get(0);
    String tag = options.get(Option.SNAPSHOT);
    if (tag == null
        && !isGlob(tree, root)
        && !Snapshots.isBucket(tree, root)
        && !Snapshots.holdsOnlySSTables(tree, root)) {
      if (tree.hasSubfolder(tree.qualify(root), "_manifest")
          && StoreTable.open(root, configuration) != null) {
        throw new ColonnadeException(
            "%s is the folder of one table, not of keyspaces. Give the path of its store, or read it with format(\"colonnade\") and no keyspace or table"
                .formatted(root));
      } else if (Store.isStore(root, configuration)) {
        return Store.open(root, configuration);
      }
    }
    return Snapshots.open(root, tree, snapshotOptions(options));
  }

  private static Backend merged(Options options, FileTree tree) {
    for (String path : options.paths()) {
      if (Snapshots.isBucket(tree, path)) {
        throw new ColonnadeException(path + " is a bucket of backups, which is read alone");
      }
    }
    return Snapshots.merge(options.paths(), tree, snapshotOptions(options));
  }

  static SnapshotOptions snapshotOptions(Options options) {
    String replicas = options.choice(Option.REPLICAS, List.of("quorum", "one", "any"));
    return new SnapshotOptions(
        options.get(Option.SNAPSHOT),
        options.get(Option.CQL),
        Replicas.valueOf(replicas.toUpperCase(Locale.ROOT)));
  }

  /**
   * Whether a path is a glob that matches something. A store's own path may contain glob
   * characters.
   */
  private static boolean isGlob(FileTree tree, String path) {
    return Globs.mayBePattern(path)
        && tree.list(tree.qualify(path)) == null
        && !tree.expand(path).isEmpty();
  }
}
