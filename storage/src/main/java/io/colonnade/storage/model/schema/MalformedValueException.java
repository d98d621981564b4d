package io.colonnade.storage.model.schema;

import io.colonnade.storage.ColonnadeException;

/** Bytes that are no value of their type. Whoever knows where they came from adds that. */
public final class MalformedValueException extends ColonnadeException {
  private static final long serialVersionUID = 1L;

  public MalformedValueException(CqlType type) {
    super("the bytes are not a valid " + type.cql());
  }
}
