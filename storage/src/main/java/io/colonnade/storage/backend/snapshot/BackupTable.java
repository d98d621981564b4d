package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.definition.SchemaSources;
import io.colonnade.storage.backend.snapshot.definition.TableIds;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
import io.colonnade.storage.backend.snapshot.folder.TableFolders;
import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.files.FileSnapshot;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.files.hadoop.SharedConfiguration;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A server's files as a read-only table. Each query lists the folders once. If anything in them has
 * changed, it finds the files and their definition anew, since they may now be another table's.
 */
final class BackupTable implements Table {
  /** What one pass over the folders found. */
  private record Found(TableFolders folders, TableSchema schema, FileTree.Listings listings) {}

  private final SharedConfiguration configuration;
  private final Function<FileTree, TableFolders> finder;
  private final @Nullable String cql;
  private final boolean alone;
  private final TableSchema schema;
  private final String location;
  private final @Nullable UUID id;
  private Found latest;
  private boolean queried;

  /** Unless the table is {@code alone}, CQL that names only other tables does not apply to it. */
  BackupTable(
      FileTree tree, Function<FileTree, TableFolders> finder, @Nullable String cql, boolean alone) {
    this.finder = finder;
    this.cql = cql;
    this.alone = alone;
    configuration = tree.configuration();
    latest = find(tree);
    schema = latest.schema();
    location = latest.folders().describe();
    id = TableIds.of(schema, latest.folders());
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
    return location;
  }

  @Override
  public @Nullable UUID id() {
    return id;
  }

  @Override
  public TableSnapshot pin() {
    Found found = refresh();
    TableFolders folders = found.folders();
    Instant ttlInstant = Objects.requireNonNullElseGet(folders.createdAt(), TableSnapshot::now);
    return new FileSnapshot(
        this, new FileScan(found.schema(), folders.sstables()), ttlInstant, () -> false);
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

  private synchronized Found refresh() {
    // Finished snapshots never change, so the pass that loaded them also serves the first query.
    if (queried || !latest.folders().all().stream().allMatch(TableFolder::isSameSnapshot)) {
      FileTree tree = new FileTree(configuration);
      if (!tree.confirms(latest.listings())) {
        latest = find(tree);
      }
    }
    queried = true;
    return latest;
  }

  private Found find(FileTree tree) {
    TableFolders folders = finder.apply(tree);
    TableSchema defined = new SchemaSources(tree, folders).resolve(cql, alone);
    return new Found(folders, defined, tree.listings());
  }
}
