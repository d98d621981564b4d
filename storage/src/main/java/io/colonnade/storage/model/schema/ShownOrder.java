package io.colonnade.storage.model.schema;

import java.util.Arrays;

/** How the order and equality of values as users see them relate to their stored form. */
public final class ShownOrder {
  private ShownOrder() {}

  /** Whether values are equal to users exactly when their bytes are, and {@link #compare} works. */
  public static boolean isKnown(CqlType type) {
    return equalsStoredOrder(type)
        || type == ScalarType.UUID
        || type == ScalarType.TIMEUUID
        || type == ScalarType.LEXICAL_UUID;
  }

  /** Whether Cassandra's order of this type is also the order that users see. */
  public static boolean equalsStoredOrder(CqlType type) {
    return type instanceof ScalarType scalar
        && switch (scalar) {
          case TINYINT, SMALLINT, INT, BIGINT, TIMESTAMP, DATE, TIME, TEXT, ASCII, BLOB -> true;
          default -> false;
        };
  }

  /** Compares two values of a type that {@link #isKnown}; nulls come first. */
  public static int compare(CqlType type, byte[] a, byte[] b) {
    return equalsStoredOrder(type) ? ValueOrder.compare(type, a, b) : Arrays.compareUnsigned(a, b);
  }
}
