package io.colonnade.storage.model.vector;

import io.colonnade.storage.ColonnadeException;

/**
 * Thrown for a stored value that its Spark type cannot hold. The reader adds the column and key.
 */
public final class UnrepresentableValueException extends ColonnadeException {
  private static final long serialVersionUID = 1L;

  UnrepresentableValueException(String value, String sparkType) {
    super("the " + value + " does not fit Spark's " + sparkType);
  }

  /** The error that the user sees. */
  public ColonnadeException at(String table, String column, String key) {
    return new ColonnadeException(
        "Cannot read column %s of %s where %s: %s. Read it as exact text with the option asString=%s"
            .formatted(column, table, key, getMessage(), column));
  }
}
