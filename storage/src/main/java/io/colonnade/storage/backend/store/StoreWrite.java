package io.colonnade.storage.backend.store;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.log.Manifest;
import io.colonnade.storage.backend.store.log.ManifestLog;
import io.colonnade.storage.backend.store.log.TimestampRange;
import io.colonnade.storage.backend.store.log.Transaction;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.write.AutoMaintenance;
import io.colonnade.storage.backend.store.write.FileEditors;
import io.colonnade.storage.backend.store.write.FileWriters;
import io.colonnade.storage.backend.store.write.TaskFiles;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.TableEdit;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An append, an overwrite, or the first write of a staged table. */
final class StoreWrite implements TableWrite {
  private final ManifestLog log;
  private final Manifest base;
  private final WriteRequest request;
  private final @Nullable UncommittedTable staged;
  private final Transaction transaction;
  private final FileWriters writers;

  /**
   * Prepares a write.
   *
   * @param base the version that the job may have read
   * @param staged the table that the commit creates, or null if the table exists
   */
  StoreWrite(
      ManifestLog log, Manifest base, WriteRequest request, @Nullable UncommittedTable staged) {
    this.log = log;
    this.base = base;
    this.request = request;
    this.staged = staged;
    transaction = new Transaction(log, base);
    writers =
        FileWriters.of(
            transaction.workspace(), staged == null ? base.schema() : staged.schema(), request);
  }

  @Override
  public Writers start() {
    return writers;
  }

  @Override
  public void commit(List<Receipt> receipts) {
    commit(operation(), new TaskFiles(transaction.workspace(), receipts), next -> next);
  }

  @Override
  public TableEdit asEdit(String operation) {
    // It can be chosen now, since the commit fails if another has changed rows in between.
    long deletions = Math.max(log.table().nowMicros(), base.marks().lastTimestamp() + 1);
    FileEditors editors = new FileEditors(writers, deletions);
    return new TableEdit() {
      @Override
      public Editors editors() {
        return editors;
      }

      @Override
      public void commit(List<Receipt> receipts) {
        TaskFiles files = editors.files(receipts);
        StoreWrite.this.commit(
            operation,
            files,
            next -> {
              if (!files.files().isEmpty()) {
                requireUnchanged(next, "change the rows of", "after the statement had read it");
              }
              return next.withLastTimestamp(Math.max(deletions, next.marks().lastTimestamp()));
            });
      }

      @Override
      public void abort() {
        transaction.abort();
      }
    };
  }

  private void commit(String operation, TaskFiles files, UnaryOperator<Manifest> prepare) {
    TimestampRange timestamps = new TimestampRange(log.table(), files.span(), files::stamp);
    Manifest committed =
        transaction.commit(operation, next -> apply(prepare.apply(next), files, timestamps));
    if (committed != null) {
      AutoMaintenance.afterCommit(log, committed, files.files());
    }
  }

  @Override
  public void abort(List<Receipt> receipts) {
    transaction.abort();
    if (staged != null) {
      Folder table = log.table();
      table.tryRun(
          "tidy",
          () -> {
            table.volume().deleteIfEmpty(log.data().file(transaction.workspace().hour()));
            table.volume().deleteIfEmpty(log.data().path());
            table.volume().deleteIfEmpty(table.path());
          });
    }
  }

  private String operation() {
    if (staged != null) {
      return base.version() == 0 ? "create" : "replace";
    }
    return request.overwrite() ? "overwrite" : "append";
  }

  private @Nullable Manifest apply(Manifest current, TaskFiles files, TimestampRange timestamps)
      throws IOException {
    WriteRequest.Epoch epoch = request.epoch();
    boolean replacesRows = staged != null || request.overwrite();
    if ((epoch != null && current.hasEpoch(epoch)) || (!replacesRows && files.files().isEmpty())) {
      return null;
    }
    Manifest next = staged == null ? withSameColumns(current) : staged.applyTo(current);
    if (replacesRows) {
      requireUnchanged(current, "overwrite", "while this job ran, and would be lost");
    }
    if (request.overwrite()) {
      next = next.emptied();
    }
    if (epoch != null) {
      next = next.withEpoch(epoch);
    }
    files.requirePresent();
    return timestamps.reserve(next).adding(files.files());
  }

  private void requireUnchanged(Manifest current, String verb, String when) {
    if (current.marks().lastChange() > base.version()) {
      throw new ColonnadeException(
          "Cannot %s %s: version %d changed it %s. Nothing was written; run the job again"
              .formatted(verb, log.table(), current.marks().lastChange(), when));
    }
  }

  /**
   * Refuses a write to a column that was dropped meanwhile. Its values would reappear if the column
   * were added again.
   */
  private Manifest withSameColumns(Manifest next) {
    for (TableSchema.Dropped drop : next.schema().dropped()) {
      if (!base.schema().dropped().contains(drop) && request.columns().contains(drop.column())) {
        throw columnGone(log.table(), drop.column());
      }
    }
    return next;
  }

  static ColonnadeException columnGone(Folder table, Column column) {
    return new ColonnadeException(
        "Column %s of %s was dropped or changed since the table was loaded; load it again"
            .formatted(column.name(), table));
  }
}
