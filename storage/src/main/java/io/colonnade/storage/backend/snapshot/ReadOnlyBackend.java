package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Backend;
import io.colonnade.storage.table.Table;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keyspaces of a server's data directories or of a backup. Every change is refused. */
public abstract sealed class ReadOnlyBackend implements Backend permits DataDirectory, ToolBackup {
  /**
   * A backup or a snapshot that could be read.
   *
   * @param nodes how many nodes finished it, or how many data directories have it
   * @param missing the nodes that are known to lack it
   */
  public record Listed(String name, @Nullable Instant time, int nodes, List<String> missing) {}

  /** All the backups at this path, whichever of them was chosen. */
  public abstract List<Listed> backups();

  /** The chosen backup's own name, which {@code latest} is not. Null stands for live files. */
  public abstract @Nullable String backupName();

  @Override
  public final void createKeyspace(String keyspace, Map<String, String> properties) {
    throw BackupTable.readOnly(description());
  }

  @Override
  public final void dropKeyspace(String keyspace) {
    throw BackupTable.readOnly(description());
  }

  @Override
  public final Table createTable(TableSchema schema) {
    throw BackupTable.readOnly(description());
  }

  @Override
  public final Table stageTable(TableSchema schema, boolean replace) {
    throw BackupTable.readOnly(description());
  }

  @Override
  public final void dropTable(String keyspace, String name) {
    throw BackupTable.readOnly(description());
  }

  @Override
  public final void alterTable(String keyspace, String name, List<Column> add, List<Column> drop) {
    throw BackupTable.readOnly(description());
  }
}
