package io.colonnade.connector.address;

import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.options.Spelling;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.Store;
import io.colonnade.storage.backend.store.write.SSTableExport;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.writer.SSTableFormat;
import io.colonnade.storage.table.Backend;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Where one table is, or will be. */
public interface TableSite {
  /** The keyspace of a table created here; empty if its definition decides. */
  String keyspace();

  /** The name of a table created here; empty if its definition decides. */
  String name();

  @Nullable Table load();

  /** The message for a user who expected a table here. */
  String whyMissing();

  /** A write that creates the table, with its rows or not at all. */
  TableWrite create(TableSchema schema, boolean replace, WriteRequest request);

  static TableSite of(Options options, SessionSettings session) {
    if (options.has(Option.SSTABLES)) {
      return new Export(options, session.fileSystem(options));
    }
    if (options.has(Option.KEYSPACE) && options.has(Option.TABLE)) {
      return new Named(
          Backends.open(options, session),
          options.text(Option.KEYSPACE),
          options.text(Option.TABLE),
          options,
          session);
    }
    if (Backends.isCluster(options) || options.has(Option.KEYSPACE) || options.has(Option.TABLE)) {
      throw new ColonnadeException(
          "Name the table by a path, or by both of the options keyspace and table");
    }
    return new PathLocation(options, session.fileSystem(options));
  }

  static String whyNoKeyspace(Backend backend, String keyspace) {
    return "There is no keyspace %s in %s.%s"
        .formatted(
            keyspace, backend.description(), Spelling.suggest(keyspace, backend.keyspaces()));
  }

  private static void requireOutsideTables(
      String root, String keyspace, Configuration configuration) {
    // A store escapes any other name, so its folder cannot be one that a user made.
    String folder = keyspace.matches("[\\w-]+") ? root + "/" + keyspace : root;
    OutputPaths.requireOutsideTables(folder, configuration);
  }

  /** A table of a store, a data directory or a cluster. */
  record Named(
      Backend backend, String keyspace, String name, Options options, SessionSettings session)
      implements TableSite {
    @Override
    public @Nullable Table load() {
      return backend.table(keyspace, name);
    }

    @Override
    public String whyMissing() {
      return backend.keyspace(keyspace) == null
          ? whyNoKeyspace(backend, keyspace)
          : "There is no table %s.%s in %s.%s"
              .formatted(
                  keyspace,
                  name,
                  backend.description(),
                  Spelling.suggest(name, backend.tables(keyspace)));
    }

    @Override
    public TableWrite create(TableSchema schema, boolean replace, WriteRequest request) {
      // A store's keyspace has nothing to choose, unlike a cluster's replication.
      if (backend instanceof Store) {
        ensureKeyspace();
      }
      return backend.stageTable(schema, replace).write(request);
    }

    public void ensureKeyspace() {
      if (backend.keyspace(keyspace) == null) {
        createKeyspace(Map.of());
      }
    }

    public void createKeyspace(Map<String, String> properties) {
      if (backend instanceof Store) {
        requireOutsideTables(options.paths().get(0), keyspace, session.fileSystem(options));
      }
      backend.createKeyspace(keyspace, properties);
    }
  }

  /** A folder of files for Cassandra to load. */
  record Export(Options options, Configuration configuration) implements TableSite {
    @Override
    public String keyspace() {
      return options.text(Option.KEYSPACE);
    }

    @Override
    public String name() {
      return options.text(Option.TABLE);
    }

    @Override
    public @Nullable Table load() {
      return null;
    }

    @Override
    public String whyMissing() {
      return "Option sstables is for writing; read the files by the path of their folder";
    }

    @Override
    public TableWrite create(TableSchema schema, boolean replace, WriteRequest request) {
      if (!options.has(Option.PATH) || schema.keyspace().isEmpty() || schema.name().isEmpty()) {
        throw new ColonnadeException("Option sstables needs a path, a keyspace and a table");
      }
      requireOutsideTables(options.text(Option.PATH), schema.keyspace(), configuration);
      SSTableFormat format = SSTableFormat.named(options.text(Option.SSTABLES));
      return SSTableExport.write(schema, request, options.text(Option.PATH), configuration, format);
    }
  }
}
