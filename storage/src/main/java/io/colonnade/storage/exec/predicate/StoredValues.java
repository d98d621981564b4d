package io.colonnade.storage.exec.predicate;

import static io.colonnade.storage.model.schema.ScalarBytes.ofDecimal;
import static io.colonnade.storage.model.schema.ScalarBytes.ofDouble;
import static io.colonnade.storage.model.schema.ScalarBytes.ofLong;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.exec.predicate.ValueSet.Cut;
import io.colonnade.storage.exec.predicate.ValueSet.Range;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarBytes;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.ShownOrder;
import io.colonnade.storage.model.schema.TimeUuids;
import io.colonnade.storage.model.schema.UuidText;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.vector.DecimalVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates values as Spark sees them into the serialized values of a key column. */
public final class StoredValues {

  /** The position just before or just after a serialized value, in ascending order. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Bound(byte[] value, boolean after) {}

  private StoredValues() {}

  /** Every serialized value that reads as a member of the set, or null if they cannot be listed. */
  public static @Nullable List<byte[]> list(Column column, ValueSet values) {
    if (values.hasNull() || !(column.type() instanceof ScalarType type)) {
      return null;
    }
    List<byte[]> stored = new ArrayList<>();
    for (Range range : values.ranges()) {
      Datum point = range.point();
      if (point == null || (column.isPerPartition() && hasManyEncodings(type, point))) {
        return null;
      }
      addEncodings(type, point, stored);
      if (column.kind() == Column.Kind.PARTITION_KEY) {
        addNonCanonicalKeys(type, point, stored);
      }
    }
    return stored;
  }

  /** Whether a range of values in Spark's order is also one range in Cassandra's order. */
  static boolean keepsOrder(CqlType type) {
    return ShownOrder.equalsStoredOrder(type)
        || (type instanceof ScalarType scalar
            && switch (scalar) {
              case BOOLEAN, FLOAT, DOUBLE, DECIMAL, VARINT -> true;
              default -> false;
            });
  }

  /**
   * Where a cut lies among stored values, or null if a server would refuse it as a bound. A
   * timeuuid is cut by its time.
   */
  static @Nullable Bound bound(ScalarType type, Cut cut) {
    if (cut.value() instanceof Datum.Bytes bytes) {
      return isStorable(type, bytes.value()) ? new Bound(bytes.value(), cut.after()) : null;
    }
    if (cut.value() instanceof Datum.Decimal decimal) {
      return new Bound(ofDecimal(type, decimal.value()), cut.after());
    }
    long value = ((Datum.Rank) cut.value()).value();
    if (isFloating(type)) {
      double number = VectorOrder.unrank(value);
      return new Bound(ofDouble(type, number == 0 && !cut.after() ? -0.0 : number), cut.after());
    }
    if (type == ScalarType.TIMEUUID) {
      long step = cut.after() ? 1 : 0;
      return value > TimeUuids.LAST_MICROS - step
          ? new Bound(TimeUuids.highest(), true)
          : new Bound(TimeUuids.lowest(value + step), false);
    }
    if (type == ScalarType.TIMESTAMP) {
      boolean between = value % 1000 != 0;
      return new Bound(ofLong(type, Math.floorDiv(value, 1000)), cut.after() || between);
    }
    return type == ScalarType.TIME && value < 0
        ? lowest(type)
        : new Bound(ofLong(type, value), cut.after());
  }

  /**
   * The lower bound that excludes only the empty value, which sorts first and reads as null. It is
   * null for text and blobs, whose empty value is an ordinary one. Most types use their lowest
   * value, because servers refuse an empty bound for some fixed-width types.
   */
  static @Nullable Bound lowest(ScalarType type) {
    return switch (type) {
      case ASCII, TEXT, BLOB -> null;
      case DECIMAL, VARINT -> new Bound(new byte[0], true);
      case FLOAT, DOUBLE -> new Bound(ofDouble(type, Double.NEGATIVE_INFINITY), false);
      case TIMEUUID -> new Bound(TimeUuids.lowest(Long.MIN_VALUE), false);
      case BOOLEAN, TIME, DATE -> new Bound(new byte[type.width()], false);
      default -> new Bound(ofLong(type, -1L << (Byte.SIZE * type.width() - 1)), false);
    };
  }

  /**
   * A partition is found by its key's bytes, and 1.0 and 1.00, or two NaNs, have different bytes.
   */
  private static boolean hasManyEncodings(ScalarType type, Datum datum) {
    return type == ScalarType.DECIMAL || (isFloating(type) && datum.equals(Datum.of(Double.NaN)));
  }

  /**
   * Adds the other encodings of a value, which compare equal to it but hash to other partitions.
   */
  private static void addNonCanonicalKeys(ScalarType type, Datum datum, List<byte[]> stored) {
    if (type == ScalarType.VARINT) {
      byte[] least = ofDecimal(type, ((Datum.Decimal) datum).value());
      for (int length = least.length + 1; length <= DecimalVector.MAX_VARINT_BYTES; length++) {
        byte[] padded = new byte[length];
        Arrays.fill(padded, (byte) (least[0] < 0 ? -1 : 0));
        System.arraycopy(least, 0, padded, length - least.length, least.length);
        stored.add(padded);
      }
    } else if (type == ScalarType.BOOLEAN && ((Datum.Rank) datum).value() != 0) {
      for (int truth = 2; truth <= 0xFF; truth++) {
        stored.add(new byte[] {(byte) truth});
      }
    }
  }

  private static void addEncodings(ScalarType type, Datum datum, List<byte[]> stored) {
    if (datum instanceof Datum.Decimal decimal) {
      stored.add(ofDecimal(type, decimal.value()));
    } else if (datum instanceof Datum.Bytes bytes) {
      byte[] value = parse(type, bytes.value());
      if (value != null) {
        stored.add(value);
      }
    } else {
      addNumberEncodings(type, ((Datum.Rank) datum).value(), stored);
    }
  }

  private static void addNumberEncodings(ScalarType type, long value, List<byte[]> stored) {
    if (isFloating(type)) {
      double number = VectorOrder.unrank(value);
      if (number == 0) {
        stored.add(ofDouble(type, -0.0));
      }
      stored.add(ofDouble(type, number));
    } else if (type != ScalarType.TIMESTAMP && type != ScalarType.LEGACY_DATE) {
      stored.add(ofLong(type, value));
    } else if (value % 1000 == 0) {
      stored.add(ofLong(type, value / 1000));
    }
  }

  /** The serialized value that reads as exactly this text, or null if there is none. */
  private static byte @Nullable [] parse(ScalarType type, byte[] shown) {
    if (type.hasEmptyValue()) {
      return isStorable(type, shown) ? shown : null;
    }
    String text = new String(shown, UTF_8);
    byte[] value = type == ScalarType.INET ? ScalarBytes.ofAddress(text) : uuid(type, shown);
    return value != null && ValueText.format(type, value, 0, value.length).equals(text)
        ? value
        : null;
  }

  private static byte @Nullable [] uuid(ScalarType type, byte[] text) {
    byte[] uuid = new byte[UuidText.BYTES];
    boolean valid =
        UuidText.parse(text, 0, text.length, uuid, 0)
            && (type != ScalarType.TIMEUUID || ScalarBytes.isTimeBased(uuid, 0));
    return valid ? uuid : null;
  }

  private static boolean isStorable(ScalarType type, byte[] value) {
    if (value.length > KeyCodec.MAX_BYTES || type == ScalarType.BLOB) {
      return value.length <= KeyCodec.MAX_BYTES;
    }
    String text = new String(value, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), value)
        && (type == ScalarType.TEXT || text.length() == value.length);
  }

  private static boolean isFloating(ScalarType type) {
    return type == ScalarType.FLOAT || type == ScalarType.DOUBLE;
  }
}
