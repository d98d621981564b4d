package io.colonnade.storage.backend.store;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.log.CleanUp;
import io.colonnade.storage.backend.store.log.Commit;
import io.colonnade.storage.backend.store.log.Manifest;
import io.colonnade.storage.backend.store.log.ManifestLog;
import io.colonnade.storage.backend.store.log.StoredFile;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.write.AutoMaintenance;
import io.colonnade.storage.backend.store.write.Compaction;
import io.colonnade.storage.backend.store.write.DeletionCommit;
import io.colonnade.storage.files.FileSnapshot;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Backend;
import io.colonnade.storage.table.CellCopy;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A table of a store. Unless it is pinned or at a version, each call sees the latest commit. */
public final class StoreTable implements Table {
  private enum View {
    LATEST,
    PINNED,
    HISTORICAL
  }

  private final ManifestLog log;
  private final Manifest manifest;
  private final TableSchema schema;
  private final View view;

  private StoreTable(ManifestLog log, Manifest manifest, TableSchema names, View view) {
    this.log = log;
    this.manifest = manifest;
    this.schema = manifest.schema().named(names.keyspace(), names.name());
    this.view = view;
  }

  /** Opens the store table in a folder, or returns null if the folder holds none. */
  public static @Nullable StoreTable open(String folder, Configuration configuration) {
    return open(Folder.of(folder, configuration), UnaryOperator.identity());
  }

  /** Whether a folder without a table is missing, or holds only the leftovers of a failed write. */
  public static boolean isVacant(String folder, Configuration configuration) {
    return Folder.of(folder, configuration).list().stream().noneMatch(UncommittedTable::isForeign);
  }

  /** Like {@link Backend#stageTable}, for a table in a folder of its own. */
  public static Table stage(
      String folder, Configuration configuration, TableSchema schema, boolean replace) {
    return new UncommittedTable(Folder.of(folder, configuration), schema, replace);
  }

  static @Nullable StoreTable open(Folder folder, UnaryOperator<TableSchema> naming) {
    ManifestLog log = new ManifestLog(folder);
    Manifest latest = log.latest();
    return latest == null
        ? null
        : new StoreTable(log, latest, naming.apply(latest.schema()), View.LATEST);
  }

  public static StoreTable create(Folder folder, TableSchema schema) {
    new UncommittedTable(folder, schema, false)
        .write(WriteRequest.append(schema.columns(), false))
        .commit(List.of());
    ManifestLog log = new ManifestLog(folder);
    return new StoreTable(log, log.requireLatest(), schema, View.LATEST);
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
  public UUID id() {
    return UUID.fromString(manifest.tableId());
  }

  /** The number of the commit that reads see. The first is 1. */
  public long version() {
    return pinForWrite().manifest.version();
  }

  /** When the commit that reads see was made. */
  public Instant commitTime() {
    return Instant.ofEpochMilli(pinForWrite().manifest.time());
  }

  /** Whether the commit that reads see only merged files, which changes no row. */
  public boolean isCompaction() {
    return pinForWrite().manifest.operation().equals("compact");
  }

  @Override
  public TableSnapshot pin() {
    StoreTable current = pinForWrite();
    Folder folder = log.table();
    long version = view == View.HISTORICAL ? Long.MAX_VALUE : current.manifest.version();
    return new FileSnapshot(
        this,
        StoredFile.scan(current.schema, log.data(), current.manifest.files()),
        TableSnapshot.now(),
        () ->
            version != Long.MAX_VALUE
                && new ManifestLog(folder).requireLatest().marks().lastChange() > version);
  }

  @Override
  public StoreTable pinForWrite() {
    return view == View.LATEST
        ? new StoreTable(log, log.requireLatest(), schema, View.PINNED)
        : this;
  }

  /** Like {@link Backend#stageTable}, for a table that replaces this one. */
  public Table replacement(TableSchema newSchema) {
    return new UncommittedTable(log.table(), newSchema, true);
  }

  /** A read-only view of the table at a version, with the columns that it had then. */
  public StoreTable atVersion(long version) {
    Manifest found = version < 1 ? null : log.read(version);
    if (found == null) {
      throw notKept("version " + version);
    }
    return new StoreTable(log, found, schema, View.HISTORICAL);
  }

  /** A read-only view of the table as it was at an instant. */
  public StoreTable atTime(Instant time) {
    List<Long> versions = log.manifests().versions();
    Manifest found = null;
    for (int low = 0, high = versions.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      Manifest candidate = log.read(versions.get(middle));
      if (candidate != null && Instant.ofEpochMilli(candidate.time()).isAfter(time)) {
        high = middle;
      } else {
        found = candidate;
        low = middle + 1;
      }
    }
    if (found == null) {
      throw notKept("version of " + time);
    }
    return new StoreTable(log, found, schema, View.HISTORICAL);
  }

  /** The commits that can still be read, oldest first. */
  public List<Commit> history() {
    return log.manifests().versions().stream()
        .map(log::read)
        .filter(Objects::nonNull)
        .map(Manifest::describe)
        .toList();
  }

  @Override
  public TableWrite write(WriteRequest request) {
    StoreTable pinned = writable();
    pinned.requireColumns(request.columns());
    return new StoreWrite(log, pinned.manifest, request, null);
  }

  @Override
  public void delete(Deletion deletion) {
    DeletionCommit.commit(log, writable().manifest, deletion);
  }

  @Override
  public void truncate() {
    log.commit(writable().manifest, "truncate", Manifest::emptied);
    AutoMaintenance.cleanUpIfDue(log);
  }

  /** Adds and drops columns in one commit. This object keeps the columns that it had. */
  void alter(List<Column> add, List<Column> drop) {
    Alteration alteration = new Alteration(add, drop);
    log.commit(writable().manifest, "alter", next -> alteration.applyTo(next, log.data()));
  }

  /** Plans a merge of all files for the given number of concurrent tasks. */
  public CellCopy compaction(int parallelism) {
    Manifest base = writable().manifest;
    boolean gains =
        base.files().size() > 1
            || !base.schema().dropped().isEmpty()
            || base.files().stream().anyMatch(file -> file.description() == null);
    List<StoredFile> inputs = gains ? base.files() : List.of();
    return Compaction.plan(log, base, inputs, Splitting.bySize(parallelism));
  }

  /**
   * Deletes the versions that were superseded longer ago than {@code retention}, and the files of
   * writes that never committed. A query that still reads such a version then fails.
   */
  public void cleanUp(Duration retention) {
    CleanUp.run(log, retention);
  }

  /** Refuses a historical version, and returns the table pinned at its latest one. */
  private StoreTable writable() {
    if (view == View.HISTORICAL) {
      throw new ColonnadeException(
          "Version %d of %s can only be read".formatted(manifest.version(), log.table()));
    }
    return pinForWrite();
  }

  private void requireColumns(List<Column> columns) {
    Set<Column> present = Set.copyOf(schema.columns());
    for (Column column : columns) {
      if (!present.contains(column)) {
        throw StoreWrite.columnGone(log.table(), column);
      }
    }
  }

  private ColonnadeException notKept(String what) {
    List<Long> versions = log.manifests().versions();
    String kept =
        versions.isEmpty() ? "none" : versions.get(0) + " to " + versions.get(versions.size() - 1);
    return new ColonnadeException(
        "%s has no %s; the versions kept are %s".formatted(log.table(), what, kept));
  }
}
