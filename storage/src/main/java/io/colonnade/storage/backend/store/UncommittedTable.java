package io.colonnade.storage.backend.store;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.log.Manifest;
import io.colonnade.storage.backend.store.log.ManifestLog;
import io.colonnade.storage.backend.store.log.StoredFile;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.write.Storable;
import io.colonnade.storage.files.FileSnapshot;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.List;
import java.util.UUID;

/** A table that comes into existence when its first write commits. Until then it reads as empty. */
final class UncommittedTable implements Table {
  private final ManifestLog log;
  private final TableSchema schema;
  private final Manifest base;
  private final String id = UUID.randomUUID().toString();

  UncommittedTable(Folder folder, TableSchema schema, boolean replace) {
    folder.requireWritable();
    Storable.check(schema);
    this.log = new ManifestLog(folder);
    this.schema = schema;
    Manifest existing = log.latest();
    if (existing != null && !replace) {
      throw alreadyExists();
    }
    if (existing == null) {
      requireNoForeignFiles(folder);
    }
    base = existing == null ? Manifest.initial(schema) : existing;
  }

  /** Replaces whatever the folder held when this table was staged. */
  Manifest applyTo(Manifest next) {
    if (!next.tableId().equals(base.tableId())) {
      throw alreadyExists();
    }
    return next.replacedBy(id, schema);
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public String location() {
    return log.table().toString();
  }

  @Override
  public TableSnapshot pin() {
    return new FileSnapshot(
        this, StoredFile.scan(schema, log.data(), List.of()), TableSnapshot.now(), () -> false);
  }

  @Override
  public TableWrite write(WriteRequest request) {
    return new StoreWrite(log, base, request, this);
  }

  @Override
  public void delete(Deletion deletion) {
    // There are no rows yet.
  }

  @Override
  public void truncate() {
    // There are no rows yet.
  }

  private ColonnadeException alreadyExists() {
    return new ColonnadeException("A table already exists in " + log.table());
  }

  static boolean isForeign(String name) {
    return !name.equals(ManifestLog.FOLDER)
        && !name.equals(ManifestLog.DATA_FOLDER)
        && !name.startsWith(".");
  }

  /** Dropping a table deletes its whole folder, so that folder must hold nothing else. */
  private static void requireNoForeignFiles(Folder folder) {
    for (String name : folder.list()) {
      if (isForeign(name)) {
        throw new ColonnadeException(
            "Cannot create a table in %s, which holds %s; choose a new or empty folder"
                .formatted(folder, name));
      }
    }
  }
}
