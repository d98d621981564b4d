package io.colonnade.storage.model.schema;

import java.util.Arrays;

/**
 * Relates Cassandra's order of a type to the order in which Spark sorts the values that it is
 * shown. They can differ: Spark sees a UUID as text, for example.
 */
public final class ShownOrder {
  private ShownOrder() {}

  /**
   * Whether values are equal in Spark exactly when their bytes are, and {@link #compare} can order
   * them.
   */
  public static boolean isKnown(CqlType type) {
    return equalsStoredOrder(type)
        || type == ScalarType.UUID
        || type == ScalarType.TIMEUUID
        || type == ScalarType.LEXICAL_UUID;
  }

  /** Whether Cassandra and Spark sort this type in the same order. */
  public static boolean equalsStoredOrder(CqlType type) {
    return type instanceof ScalarType scalar
        && switch (scalar) {
          case TINYINT, SMALLINT, INT, BIGINT, TIMESTAMP, DATE, TIME, TEXT, ASCII, BLOB -> true;
          default -> false;
        };
  }

  /** Compares two values as Spark would. The type must be one that {@link #isKnown}. */
  public static int compare(CqlType type, byte[] a, byte[] b) {
    return equalsStoredOrder(type) ? ValueOrder.compare(type, a, b) : Arrays.compareUnsigned(a, b);
  }
}
