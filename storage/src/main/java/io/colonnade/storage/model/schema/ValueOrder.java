package io.colonnade.storage.model.schema;

import io.colonnade.storage.model.schema.CqlType.Tuple;
import io.colonnade.storage.model.schema.CqlType.UserType;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.UUID;

/** Cassandra's order of serialized values. Null sorts first, then the empty value. */
public final class ValueOrder {
  private ValueOrder() {}

  public static int compare(CqlType type, byte[] a, byte[] b) {
    return compare(type, a, 0, a.length, b, 0, b.length);
  }

  /** Compares value {@code i} of {@code a} with value {@code j} of {@code b}. */
  public static int compare(CqlType type, Values a, int i, Values b, int j) {
    return compare(type, a.bytes(), a.offset(i), a.length(i), b.bytes(), b.offset(j), b.length(j));
  }

  /** Compares two values; a negative length is a null. */
  public static int compare(
      CqlType type, byte[] a, int aAt, int aLength, byte[] b, int bAt, int bLength) {
    if (aLength <= 0 || bLength <= 0) {
      return Integer.compare(Integer.signum(aLength), Integer.signum(bLength));
    }
    if (!(type instanceof ScalarType scalar)) {
      return compareParts(type, a, aAt, aLength, b, bAt, bLength);
    }
    int width = scalar.width();
    if (width != CqlType.VARIABLE && (aLength != width || bLength != width)) {
      throw new MalformedValueException(type);
    }
    return switch (scalar) {
      case TINYINT, SMALLINT, INT, BIGINT, TIMESTAMP ->
          Long.compare(BigEndian.getSigned(a, aAt, width), BigEndian.getSigned(b, bAt, width));
      case BOOLEAN -> Boolean.compare(a[aAt] != 0, b[bAt] != 0);
      case FLOAT ->
          Float.compare(
              Float.intBitsToFloat(BigEndian.getInt(a, aAt)),
              Float.intBitsToFloat(BigEndian.getInt(b, bAt)));
      case DOUBLE ->
          Double.compare(
              Double.longBitsToDouble(BigEndian.getLong(a, aAt)),
              Double.longBitsToDouble(BigEndian.getLong(b, bAt)));
      case VARINT -> new BigInteger(a, aAt, aLength).compareTo(new BigInteger(b, bAt, bLength));
      case DECIMAL -> Decimals.decode(a, aAt, aLength).compareTo(Decimals.decode(b, bAt, bLength));
      case UUID, TIMEUUID, LEXICAL_UUID -> compareUuids(scalar, a, aAt, b, bAt);
      default -> Arrays.compareUnsigned(a, aAt, aAt + aLength, b, bAt, bAt + bLength);
    };
  }

  /**
   * A sort key for a value. If the keys of two values differ, they order the values, so most
   * comparisons need nothing else. The value must be neither null nor empty.
   */
  public static long prefix(CqlType type, byte[] bytes, int at, int length) {
    if (!(type instanceof ScalarType scalar)) {
      return 0;
    }
    if (scalar.width() != CqlType.VARIABLE && length != scalar.width()) {
      throw new MalformedValueException(type);
    }
    return switch (scalar) {
      case TINYINT, SMALLINT, INT, BIGINT, TIMESTAMP -> BigEndian.getSigned(bytes, at, length);
      case FLOAT -> doublePrefix(Float.intBitsToFloat(BigEndian.getInt(bytes, at)));
      case DOUBLE -> doublePrefix(Double.longBitsToDouble(BigEndian.getLong(bytes, at)));
      case UUID -> uuidPrefix(BigEndian.getLong(bytes, at));
      case TIMEUUID -> timeFirst(BigEndian.getLong(bytes, at));
      case TEXT, ASCII, BLOB, INET, DATE, TIME, LEGACY_DATE -> {
        long leading = 0;
        for (int i = 0; i < Long.BYTES; i++) {
          leading = (leading << 8) | (i < length ? bytes[at + i] & 0xFF : 0);
        }
        yield leading ^ Long.MIN_VALUE;
      }
      default -> 0;
    };
  }

  /** Whether values with the same {@link #prefix} are equal. */
  public static boolean prefixIsWhole(CqlType type) {
    return ShownOrder.equalsStoredOrder(type) && ((ScalarType) type).width() != CqlType.VARIABLE;
  }

  private static long doublePrefix(double value) {
    long bits = Double.doubleToLongBits(value);
    return bits ^ ((bits >> 63) >>> 1);
  }

  /**
   * The version, followed by the time for a version 1 UUID and by the leading bits for any other.
   */
  private static long uuidPrefix(long high) {
    long version = (high >>> 12) & 0xF;
    return (version == 1 ? timeFirst(high) : (version << 60) | (high >>> 4)) ^ Long.MIN_VALUE;
  }

  private static int compareUuids(ScalarType type, byte[] a, int aAt, byte[] b, int bAt) {
    long aHigh = BigEndian.getLong(a, aAt);
    long bHigh = BigEndian.getLong(b, bAt);
    long aLow = BigEndian.getLong(a, aAt + 8);
    long bLow = BigEndian.getLong(b, bAt + 8);
    if (type == ScalarType.LEXICAL_UUID) {
      return aHigh != bHigh ? Long.compare(aHigh, bHigh) : Long.compare(aLow, bLow);
    }
    if (aHigh == bHigh) {
      // A timeuuid compares each of its low bytes as a signed number.
      long signs = type == ScalarType.TIMEUUID ? 0x8080808080808080L : 0;
      return Long.compareUnsigned(aLow ^ signs, bLow ^ signs);
    }
    int aVersion = (int) (aHigh >>> 12) & 0xF;
    int bVersion = (int) (bHigh >>> 12) & 0xF;
    if (type == ScalarType.TIMEUUID || (aVersion == 1 && bVersion == 1)) {
      return Long.compare(timeFirst(aHigh), timeFirst(bHigh));
    }
    return aVersion != bVersion
        ? Integer.compare(aVersion, bVersion)
        : Long.compareUnsigned(aHigh, bHigh);
  }

  /** Turns time_low(32) time_mid(16) version_and_time_high(16) into high, mid, low. */
  static long timeFirst(long high) {
    return (high << 48) | ((high & 0xFFFF0000L) << 16) | (high >>> 32);
  }

  private static int compareParts(
      CqlType type, byte[] a, int aAt, int aLength, byte[] b, int bAt, int bLength) {
    Parts left = new Parts(type);
    Parts right = new Parts(type);
    left.reset(a, aAt, aLength);
    right.reset(b, bAt, bLength);
    boolean endIsNull = type instanceof Tuple || type instanceof UserType;
    for (int index = 0; ; index++) {
      boolean hasLeft = left.next();
      boolean hasRight = right.next();
      if (endIsNull ? !hasLeft && !hasRight : !hasLeft || !hasRight) {
        return Boolean.compare(hasLeft, hasRight);
      }
      int order =
          compare(
              Parts.typeOf(type, index),
              a,
              left.offset(),
              hasLeft ? left.length() : Values.NULL,
              b,
              right.offset(),
              hasRight ? right.length() : Values.NULL);
      if (order != 0) {
        return order;
      }
    }
  }
}
