package io.colonnade.storage.model.schema;

import io.colonnade.storage.ColonnadeException;

/**
 * Thrown for bytes that are not a valid value of their type. The caller adds where they came from.
 */
public final class MalformedValueException extends ColonnadeException {
  private static final long serialVersionUID = 1L;

  public MalformedValueException(CqlType type) {
    super("the bytes are not a valid " + type.cql());
  }
}
