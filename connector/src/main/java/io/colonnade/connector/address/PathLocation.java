package io.colonnade.connector.address;

import io.colonnade.connector.options.Options;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.Snapshots;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A table named by its paths: one folder of a store, or any number of Cassandra's own. */
public record PathLocation(Options options, Configuration configuration) implements TableSite {

  @Override
  public String keyspace() {
    return "";
  }

  @Override
  public String name() {
    return lastName(paths().get(0));
  }

  public static String lastName(String path) {
    return path.isEmpty() ? path : new Path(path).getName();
  }

  @Override
  public @Nullable Table load() {
    List<String> paths = paths();
    FileTree tree = new FileTree(configuration);
    for (String path : paths) {
      // A store keeps a table's versions in a subfolder.
      boolean mayBeStore = !tree.subfolders(tree.qualify(path)).isEmpty();
      StoreTable table = mayBeStore ? StoreTable.open(path, configuration) : null;
      if (table != null && paths.size() > 1) {
        throw new ColonnadeException(
            "%s is a store's table, which is read alone; only snapshots merge".formatted(path));
      } else if (table != null) {
        return table;
      }
    }
    if (paths.size() == 1 && isVacant(tree, paths.get(0))) {
      return null;
    }
    return Snapshots.table(paths, tree, Backends.snapshotOptions(options));
  }

  @Override
  public String whyMissing() {
    String path = paths().get(0);
    return "There is no table at %s: the path does not exist or is empty.%s A write with the option cql creates one"
        .formatted(path, Snapshots.suggestTags(new FileTree(configuration), path));
  }

  @Override
  public TableWrite create(TableSchema schema, boolean replace, WriteRequest request) {
    return StoreTable.stage(paths().get(0), configuration, schema, replace).write(request);
  }

  private List<String> paths() {
    return options.paths();
  }

  private boolean isVacant(FileTree tree, String path) {
    Path folder = tree.qualify(path);
    return !Snapshots.isServersFolder(path)
        && (tree.list(folder) == null
            ? tree.expand(path).isEmpty()
            : tree.files(folder).isEmpty() && StoreTable.isVacant(path, configuration));
  }
}
