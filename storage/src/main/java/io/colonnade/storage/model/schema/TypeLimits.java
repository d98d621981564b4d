package io.colonnade.storage.model.schema;

/** Limits on the size of a type, which the CQL parser and the marshal parser both enforce. */
public final class TypeLimits {
  /** The most levels that types may nest. */
  public static final int MAX_DEPTH = 32;

  /** The most types that one type may contain, with its user types expanded. */
  public static final int MAX_PARTS = 10_000;

  public static final int MAX_DIMENSION = 1 << 16;

  /** Cassandra's default limit on a value. */
  private static final long MAX_FIXED_LENGTH = 256 << 20;

  private TypeLimits() {}

  public static boolean allowsVector(CqlType element, long dimension) {
    return dimension > 0
        && dimension <= MAX_DIMENSION
        && element.fixedLength() != 0
        && dimension * element.fixedLength() <= MAX_FIXED_LENGTH;
  }
}
