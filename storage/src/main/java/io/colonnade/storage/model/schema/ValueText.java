package io.colonnade.storage.model.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.model.schema.CqlType.MapOf;
import io.colonnade.storage.model.schema.CqlType.SetOf;
import io.colonnade.storage.model.schema.CqlType.Struct;
import io.colonnade.storage.model.schema.CqlType.Tuple;
import io.colonnade.storage.model.schema.CqlType.UserType;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;

/** Formats serialized values as text without losing precision. */
public final class ValueText {
  private static final long NANOS_A_DAY = 86_400_000_000_000L;

  private ValueText() {}

  /** Formats a scalar without quotes, and any other value as a CQL literal. */
  public static String format(CqlType type, byte[] bytes, int offset, int length) {
    if (length < 0 || (length == 0 && !(type instanceof ScalarType s && s.hasEmptyValue()))) {
      return "null";
    }
    return type instanceof ScalarType scalar
        ? formatScalar(scalar, bytes, offset, length)
        : formatParts(type, bytes, offset, length);
  }

  /** A value as it would stand in a CQL statement. */
  public static String literal(CqlType type, byte[] bytes, int offset, int length) {
    String text = format(type, bytes, offset, length);
    boolean quoted =
        type instanceof ScalarType scalar
            && switch (scalar) {
              case TEXT, ASCII -> length >= 0;
              case INET, DATE, TIME, TIMESTAMP, LEGACY_DATE -> length > 0;
              default -> false;
            };
    return quoted ? "'" + text.replace("'", "''") + "'" : text;
  }

  /** Values with their columns' names for a message, such as {@code pet = 'Rex', day = 3}. */
  public static String describe(List<Column> columns, Values values) {
    StringJoiner text = new StringJoiner(", ");
    for (int i = 0; i < Math.min(columns.size(), values.size()); i++) {
      Column column = columns.get(i);
      String value = literal(column.type(), values.bytes(), values.offset(i), values.length(i));
      text.add(
          column.name() + " = " + (value.length() > 200 ? value.substring(0, 200) + "..." : value));
    }
    return text.toString();
  }

  private static String formatScalar(ScalarType type, byte[] bytes, int offset, int length) {
    int width = type == ScalarType.COUNTER ? Long.BYTES : type.width();
    if (width != CqlType.VARIABLE && length != width) {
      throw new MalformedValueException(type);
    }
    long number = width > 0 && width <= Long.BYTES ? BigEndian.getSigned(bytes, offset, width) : 0;
    return switch (type) {
      case ASCII, TEXT -> new String(bytes, offset, length, UTF_8);
      case BLOB, EMPTY -> "0x" + HexFormat.of().formatHex(bytes, offset, offset + length);
      case BOOLEAN -> Boolean.toString(number != 0);
      case TINYINT, SMALLINT, INT, BIGINT, COUNTER -> Long.toString(number);
      case FLOAT -> Float.toString(Float.intBitsToFloat((int) number));
      case DOUBLE -> Double.toString(Double.longBitsToDouble(number));
      case VARINT -> new BigInteger(bytes, offset, length).toString();
      case DECIMAL -> Decimals.decode(bytes, offset, length).toString();
      case TIMESTAMP, LEGACY_DATE -> Instant.ofEpochMilli(number).toString();
      case DATE -> LocalDate.ofEpochDay((int) number ^ Integer.MIN_VALUE).toString();
      case TIME ->
          number >= 0 && number < NANOS_A_DAY
              ? DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(number))
              : Long.toString(number);
      case UUID, TIMEUUID, LEXICAL_UUID -> {
        byte[] text = new byte[UuidText.CHARS];
        UuidText.format(bytes, offset, text, 0);
        yield new String(text, UTF_8);
      }
      case INET -> InetText.format(bytes, offset, length);
      case DURATION -> DurationText.format(bytes, offset, length);
    };
  }

  private static String formatParts(CqlType type, byte[] bytes, int offset, int length) {
    boolean braces = type instanceof SetOf || type instanceof MapOf || type instanceof UserType;
    String brackets = braces ? "{}" : type instanceof Struct ? "()" : "[]";
    StringBuilder text = new StringBuilder().append(brackets.charAt(0));
    Parts parts = new Parts(type);
    parts.reset(bytes, offset, length);
    // A struct that ends early equals one whose last fields are null, so both must give the same
    // text.
    int fields =
        type instanceof Tuple || type instanceof UserType ? ((Struct) type).fields().size() : 0;
    for (int index = 0; parts.next() || index < fields; index++) {
      if (index > 0) {
        text.append(type instanceof MapOf && index % 2 == 1 ? ": " : ", ");
      }
      if (type instanceof UserType user) {
        text.append(CqlNames.quoteIfNeeded(user.fieldName(index))).append(": ");
      }
      int partLength = parts.index() == index ? parts.length() : Values.NULL;
      text.append(literal(Parts.typeOf(type, index), bytes, parts.offset(), partLength));
    }
    return text.append(brackets.charAt(1)).toString();
  }
}
