package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A collection of keyspaces: a store, a data directory or a cluster. Names are case-sensitive. */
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
   * Prepares a table that one write will fill, as CREATE TABLE AS SELECT needs. In a store it
   * appears only when that write commits, and replaces a table of the same name if {@code replace}
   * is set. A cluster creates it at once and drops it if the write is aborted.
   */
  Table stageTable(TableSchema schema, boolean replace);

  /**
   * Like {@link #stageTable}, for a new table whose definition comes from another server. Tuning
   * options that this server rejects are left out, and {@code notes} gets a message for each.
   */
  default Table stageCopy(TableSchema schema, Consumer<String> notes) {
    return stageTable(schema, false);
  }

  void dropTable(String keyspace, String name);

  /** Adds and drops columns. A store does both in one commit. */
  void alterTable(String keyspace, String name, List<Column> add, List<Column> drop);
}
