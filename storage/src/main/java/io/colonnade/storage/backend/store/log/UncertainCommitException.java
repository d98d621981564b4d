package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.volume.Folder;

/** A commit that may have happened, so that its files must stay. */
public final class UncertainCommitException extends ColonnadeException {
  private static final long serialVersionUID = 1L;

  UncertainCommitException(Folder table, long version, Exception cause) {
    super(
        ("Cannot tell whether version %d of %s was committed: %s. The table is whole either way;"
                + " look at its history before writing again")
            .formatted(version, table, cause.getMessage()),
        cause);
  }
}
