package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.ColonnadeException;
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
 * A server's files as a read-only table. In a server's own folders, each query lists them once. If
 * anything has changed, it finds the files and their definition again, since they may now be
 * another table's. A finished backup in a tool's bucket never changes, and is looked at only once.
 */
final class BackupTable implements Table {
  /** How to look at a server's folders again, and what they held at the last look. */
  private record Search(
      SharedConfiguration configuration,
      Function<FileTree, TableContents> finder,
      FileTree.Listings listings) {}

  private final TableSchema schema;
  private final String location;
  private final @Nullable UUID id;
  private TableContents latest;
  private @Nullable Search search;
  private boolean queried;

  BackupTable(FileTree tree, Function<FileTree, TableContents> finder) {
    this(finder.apply(tree));
    search = new Search(tree.configuration(), finder, tree.listings());
  }

  BackupTable(TableContents contents) {
    latest = contents;
    schema = latest.schema();
    location = latest.location();
    id = latest.id();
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
    TableContents found = refresh();
    Instant ttlInstant =
        Objects.requireNonNullElseGet(found.provenance().time(), TableSnapshot::now);
    return new FileSnapshot(this, found.scan(), ttlInstant, () -> false);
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

  synchronized Provenance provenance() {
    return latest.provenance();
  }

  private synchronized TableContents refresh() {
    // Finished snapshots never change, so the pass that loaded one also serves the first query.
    if (search != null && (queried || !latest.isSameSnapshot().getAsBoolean())) {
      FileTree tree = new FileTree(search.configuration());
      if (!tree.confirms(search.listings())) {
        latest = search.finder().apply(tree);
        search = new Search(search.configuration(), search.finder(), tree.listings());
      }
    }
    queried = true;
    return latest;
  }
}
