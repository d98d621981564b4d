package io.colonnade.storage.backend.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.log.ManifestFolder;
import io.colonnade.storage.backend.store.log.ManifestLog;
import io.colonnade.storage.backend.store.volume.ChecksummedJson;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.volume.PathNames;
import io.colonnade.storage.backend.store.volume.Volume;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Backend;
import io.colonnade.storage.table.Table;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The embedded store: a folder of keyspaces, each a folder of tables. The first write creates it.
 */
public final class Store implements Backend {
  private static final String KEYSPACE_FILE = "keyspace.json";
  private static final int KEYSPACE_FORMAT = 1;
  private static final String DROPPED = ".dropped-";

  private final Folder root;

  Store(Folder root) {
    this.root = root;
  }

  public static Store open(String root, Configuration configuration) {
    return new Store(Folder.of(root, configuration));
  }

  /**
   * Whether a folder is a store or may become one. It may not if it holds Cassandra's own files.
   */
  public static boolean isStore(String root, Configuration configuration) {
    Folder folder = Folder.of(root, configuration);
    boolean foreign = holdsSSTables(folder.list());
    for (String keyspace : names(folder)) {
      Folder tables = folder.child(PathNames.encode(keyspace));
      if (tables.list().contains(KEYSPACE_FILE)) {
        return true;
      }
      for (String table : foreign ? List.<String>of() : names(tables)) {
        List<String> content = tables.child(PathNames.encode(table)).list();
        if (content.contains(ManifestLog.FOLDER)) {
          return true;
        }
        foreign |= holdsSSTables(content) || content.contains("snapshots");
      }
    }
    return !foreign;
  }

  @Override
  public String description() {
    return root.toString();
  }

  @Override
  public List<String> keyspaces() {
    return names(root).stream().filter(name -> keyspace(name) != null).toList();
  }

  /** A folder whose tables were created by path counts as a keyspace without properties. */
  @Override
  public @Nullable Map<String, String> keyspace(String keyspace) {
    Folder folder = find(root, keyspace);
    if (folder == null || !folder.list().contains(KEYSPACE_FILE)) {
      return tables(keyspace).isEmpty() ? null : Map.of();
    }
    byte[] content = folder.read(folder.file(KEYSPACE_FILE));
    return content == null
        ? null
        : ChecksummedJson.parse(
            content,
            folder + "/" + KEYSPACE_FILE,
            json -> ChecksummedJson.map(json, "properties", ChecksummedJson::text));
  }

  @Override
  public void createKeyspace(String keyspace, Map<String, String> properties) {
    root.requireWritable();
    if (keyspace(keyspace) != null) {
      throw new ColonnadeException("Keyspace %s already exists in %s".formatted(keyspace, root));
    }
    Folder folder = root.child(PathNames.encode(keyspace));
    ObjectNode json = ChecksummedJson.object();
    new TreeMap<>(properties).forEach(json.putObject("properties")::put);
    Volume volume = folder.volume();
    Path draft = folder.file("." + UUID.randomUUID() + ".tmp");
    folder.run(
        "create",
        () -> {
          volume.makeFolders(folder.path());
          try {
            volume.write(draft, ChecksummedJson.serialize(json, KEYSPACE_FORMAT));
            volume.publish(draft, folder.file(KEYSPACE_FILE));
          } catch (IOException e) {
            // Jobs that start together may all create the keyspace. That is fine if the properties
            // agree.
            if (!properties.equals(keyspace(keyspace))) {
              throw e;
            }
          } finally {
            volume.delete(draft);
          }
          volume.syncFolder(folder.path());
        });
  }

  /** Files that are not the store's own stay where they are. */
  @Override
  public void dropKeyspace(String keyspace) {
    root.requireWritable();
    Folder folder = requireKeyspace(keyspace);
    tables(keyspace).forEach(table -> dropTable(keyspace, table));
    folder.run(
        "drop",
        () -> {
          folder.volume().delete(folder.file(KEYSPACE_FILE));
          folder.volume().syncFolder(folder.path());
          folder.volume().deleteIfEmpty(folder.path());
        });
  }

  @Override
  public List<String> tables(String keyspace) {
    Folder folder = find(root, keyspace);
    if (folder == null) {
      return List.of();
    }
    return names(folder).stream()
        .filter(name -> holdsTable(folder.child(PathNames.encode(name))))
        .toList();
  }

  @Override
  public @Nullable StoreTable table(String keyspace, String name) {
    Folder folder = find(find(root, keyspace), name);
    return folder == null ? null : StoreTable.open(folder, schema -> schema.named(keyspace, name));
  }

  @Override
  public StoreTable createTable(TableSchema schema) {
    return StoreTable.create(folderFor(schema), schema);
  }

  @Override
  public Table stageTable(TableSchema schema, boolean replace) {
    return new UncommittedTable(folderFor(schema), schema, replace);
  }

  /**
   * Drops a table with one atomic rename. No manifest is read, so a damaged table can be dropped.
   */
  @Override
  public void dropTable(String keyspace, String name) {
    root.requireWritable();
    Folder table = find(find(root, keyspace), name);
    if (table == null || !holdsTable(table)) {
      throw noSuchTable(keyspace, name);
    }
    Folder parent = table.parent();
    Volume volume = parent.volume();
    table.run(
        "drop",
        () -> {
          volume.move(table.path(), parent.file(DROPPED + UUID.randomUUID()));
          volume.syncFolder(parent.path());
        });
    for (String child : parent.list()) {
      if (child.startsWith(DROPPED)) {
        parent.tryRun("tidy", () -> volume.delete(parent.file(child)));
      }
    }
  }

  @Override
  public void alterTable(String keyspace, String name, List<Column> add, List<Column> drop) {
    StoreTable table = table(keyspace, name);
    if (table == null) {
      throw noSuchTable(keyspace, name);
    }
    table.alter(add, drop);
  }

  private Folder folderFor(TableSchema schema) {
    root.requireWritable();
    return requireKeyspace(schema.keyspace()).child(PathNames.encode(schema.name()));
  }

  private Folder requireKeyspace(String keyspace) {
    if (keyspace(keyspace) == null) {
      throw new ColonnadeException("There is no keyspace %s in %s".formatted(keyspace, root));
    }
    return root.child(PathNames.encode(keyspace));
  }

  private ColonnadeException noSuchTable(String keyspace, String name) {
    return new ColonnadeException("There is no table %s.%s in %s".formatted(keyspace, name, root));
  }

  private static boolean holdsTable(Folder folder) {
    return folder.list().contains(ManifestLog.FOLDER) && new ManifestFolder(folder).highest() > 0;
  }

  private static boolean holdsSSTables(List<String> names) {
    return names.stream().anyMatch(name -> name.endsWith("-Data.db"));
  }

  /** Finds a child by listing, so that names stay case-sensitive on a case-insensitive disk. */
  private static @Nullable Folder find(@Nullable Folder parent, String name) {
    return parent != null && names(parent).contains(name)
        ? parent.child(PathNames.encode(name))
        : null;
  }

  private static List<String> names(Folder folder) {
    return folder.list().stream().map(PathNames::decode).filter(Objects::nonNull).sorted().toList();
  }
}
