package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keyspaces of tables: a store, a data directory or a cluster. Names are case-sensitive. */
public interface Backend {
  /** Where the data is, for messages and plans. Never holds a secret. */
  String description();

  List<String> keyspaces();

  /** A keyspace's properties, such as its replication, or null if it does not exist. */
  @Nullable Map<String, String> keyspace(String keyspace);

  void createKeyspace(String keyspace, Map<String, String> properties);

  /** Drops a keyspace with its tables. */
  void dropKeyspace(String keyspace);

  List<String> tables(String keyspace);

  /** The table as it is now, or null if it does not exist. */
  @Nullable Table table(String keyspace, String name);

  /** Creates an empty table; fails if it exists. */
  Table createTable(TableSchema schema);

  /**
   * A table to be filled by one write. A store shows it, in place of any table of that name if
   * {@code replace} is set, only when that write commits. A cluster creates it at once and drops it
   * if the write is aborted.
   */
  Table stageTable(TableSchema schema, boolean replace);

  /**
   * As {@link #stageTable}, for a new table whose definition comes from another server. Options
   * that change no data are left out if this one rejects them, with a sentence on each for the
   * user.
   */
  default Table stageCopy(TableSchema schema, Consumer<String> notes) {
    return stageTable(schema, false);
  }

  void dropTable(String keyspace, String name);

  /** Adds and drops columns; on a store, in one commit. */
  void alterTable(String keyspace, String name, List<Column> add, List<Column> drop);
}
