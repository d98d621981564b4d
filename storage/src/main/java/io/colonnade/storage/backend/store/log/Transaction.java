package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.sstable.writer.SSTableFormat;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Owns the new files of one write, and either commits or deletes them. */
public final class Transaction {
  private final ManifestLog log;
  private final Manifest base;
  private final Workspace workspace;
  private boolean mayBeCommitted;

  /** Starts a change. {@code base} has the same meaning as in {@link ManifestLog#commit}. */
  public Transaction(ManifestLog log, Manifest base) {
    log.table().requireWritable();
    this.log = log;
    this.base = base;
    long start = Math.max(log.table().clock().millis(), base.marks().abandonedBefore());
    workspace = Workspace.start(log.data(), SSTableFormat.NB, true, start);
  }

  public Workspace workspace() {
    return workspace;
  }

  /**
   * Commits. If the change throws or returns null, the files are deleted and nothing is committed.
   */
  public @Nullable Manifest commit(String operation, ManifestLog.Change change) {
    if (mayBeCommitted) {
      throw new IllegalStateException("A write commits once");
    }
    try {
      Manifest committed = log.commit(base, operation, next -> change.apply(checked(next)));
      mayBeCommitted = committed != null;
      return committed;
    } catch (UncertainCommitException | Error e) {
      mayBeCommitted = true;
      throw e;
    } finally {
      abort();
    }
  }

  public void abort() {
    if (!mayBeCommitted) {
      workspace.discard();
    }
  }

  private Manifest checked(Manifest next) {
    if (workspace.startTime() < next.marks().abandonedBefore()) {
      throw new ColonnadeException(
          "Cannot commit to %s: the write started at %s, and a clean-up has since given it up"
              .formatted(log.table(), Instant.ofEpochMilli(workspace.startTime())));
    }
    return next;
  }
}
