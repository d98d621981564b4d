package io.colonnade.storage.snapshot;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.scan.FileScan;
import io.colonnade.storage.scan.FileSnapshot;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.time.Instant;
import java.util.Objects;

/** A server's files as a read-only table. */
final class SnapshotTable implements Table {
  private final TableSchema schema;
  private final TableFolders folders;

  SnapshotTable(TableSchema schema, TableFolders folders) {
    this.schema = schema;
    this.folders = folders;
  }

  static ColonnadeException readOnly(String location) {
    return new ColonnadeException(
        location
            + " holds a server's own files, which are only ever read; write to a store or to a cluster");
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public String location() {
    return folders.describe();
  }

  @Override
  public TableSnapshot pin() {
    TableFolders listed = folders.relist();
    Instant ttlInstant = Objects.requireNonNullElseGet(listed.createdAt(), TableSnapshot::now);
    return new FileSnapshot(this, new FileScan(schema, listed.sstables()), ttlInstant, () -> false);
  }

  @Override
  public TableWrite write(WriteRequest request) {
    throw readOnly(location());
  }

  @Override
  public void delete(Deletion deletion) {
    throw readOnly(location());
  }

  @Override
  public void truncate() {
    throw readOnly(location());
  }
}
