package io.colonnade.storage.backend.store;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.log.Manifest;
import io.colonnade.storage.backend.store.log.ManifestLog;
import io.colonnade.storage.backend.store.log.TimestampRange;
import io.colonnade.storage.backend.store.log.Transaction;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.write.AutoMaintenance;
import io.colonnade.storage.backend.store.write.FileWriters;
import io.colonnade.storage.backend.store.write.TaskFiles;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.io.IOException;
import java.util.List;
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
    TaskFiles files = new TaskFiles(transaction.workspace(), receipts);
    TimestampRange timestamps = new TimestampRange(log.table(), files.span(), files::stamp);
    Manifest committed = transaction.commit(operation(), next -> apply(next, files, timestamps));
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
    if (replacesRows && current.marks().lastChange() > base.version()) {
      throw new ColonnadeException(
          ("Cannot overwrite %s: version %d changed it while this job ran, and would be lost."
                  + " Nothing was written; run the job again")
              .formatted(log.table(), current.marks().lastChange()));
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
