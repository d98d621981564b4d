package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.volume.Folder;

/** Thrown when it is unknown whether a commit took effect. Its files must then be kept. */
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
