package io.colonnade.connector.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.DurationText;
import io.colonnade.storage.model.schema.ScalarBytes;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.UuidText;
import io.colonnade.storage.model.schema.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.util.UUID;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Encoders from Spark's strings. */
final class TextEncoders {
  /** Parsing is quadratic in the digits, and an exponent can stand for billions of them. */
  private static final int MAX_DIGITS = 10_000;

  private TextEncoders() {}

  /** The encoder for a type, or null for the types whose text Spark's own cast parses. */
  static @Nullable ValueEncoder of(ScalarType target) {
    return switch (target) {
      case TEXT, ASCII -> new Text(target == ScalarType.ASCII);
      case UUID, TIMEUUID, LEXICAL_UUID -> new Uuid(target == ScalarType.TIMEUUID);
      case INET -> (row, at, out) -> out.add(address(text(row, at)));
      case DURATION -> (row, at, out) -> out.add(DurationText.parse(text(row, at)));
      case TIME -> (row, at, out) -> ScalarEncoders.addTime(out, nanosOfDay(text(row, at)));
      case DECIMAL, VARINT ->
          (row, at, out) -> ScalarEncoders.addNumber(out, number(text(row, at), target), target);
      default -> null;
    };
  }

  private static String text(SpecializedGetters row, int ordinal) {
    return row.getUTF8String(ordinal).toString();
  }

  private static byte[] address(String text) {
    byte[] address = ScalarBytes.ofAddress(text);
    if (address == null) {
      throw new ColonnadeException("it is not an IPv4 or IPv6 address");
    }
    return address;
  }

  private static long nanosOfDay(String text) {
    try {
      return LocalTime.parse(text).toNanoOfDay();
    } catch (DateTimeParseException e) {
      throw new ColonnadeException("it is not a time of day such as 07:01:00.250", e);
    }
  }

  static BigDecimal number(String text, ScalarType target) {
    try {
      BigDecimal number = text.length() > MAX_DIGITS ? null : new BigDecimal(text.strip());
      if (number == null || (target == ScalarType.VARINT && number.scale() < -MAX_DIGITS)) {
        throw new ColonnadeException("it has more than %d digits".formatted(MAX_DIGITS));
      }
      return number;
    } catch (NumberFormatException e) {
      throw new ColonnadeException("it is not a number", e);
    }
  }

  /** Spark's strings may hold any bytes, and Cassandra accepts only valid text. */
  private static final class Text implements ValueEncoder {
    private final boolean asciiOnly;
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final CharBuffer discarded = CharBuffer.allocate(256);

    Text(boolean asciiOnly) {
      this.asciiOnly = asciiOnly;
    }

    @Override
    public void encodePresent(SpecializedGetters row, int ordinal, Values target) {
      UTF8String text = row.getUTF8String(ordinal);
      int length = text.numBytes();
      int at = target.reserve(length);
      byte[] bytes = target.bytes();
      text.writeToMemory(bytes, (long) Platform.BYTE_ARRAY_OFFSET + at);
      int allBits = 0;
      for (int i = at; i < at + length; i++) {
        allBits |= bytes[i];
      }
      if (allBits < 0 && (asciiOnly || !isUtf8(ByteBuffer.wrap(bytes, at, length)))) {
        throw new ColonnadeException(asciiOnly ? "it is not ASCII" : "it is not valid UTF-8");
      }
    }

    private boolean isUtf8(ByteBuffer bytes) {
      decoder.reset();
      CoderResult result;
      do {
        result = decoder.decode(bytes, discarded.clear(), true);
      } while (result.isOverflow());
      return !result.isError();
    }
  }

  private static final class Uuid implements ValueEncoder {
    private final boolean timeBased;
    private final byte[] characters = new byte[UuidText.CHARS];
    private final UTF8String last = UTF8String.fromBytes(characters);
    private final byte[] uuid = new byte[UuidText.BYTES];
    private boolean parsed;

    Uuid(boolean timeBased) {
      this.timeBased = timeBased;
    }

    @Override
    public void encodePresent(SpecializedGetters row, int ordinal, Values target) {
      UTF8String text = row.getUTF8String(ordinal);
      // The rows of a partition repeat their key, and comparing is cheaper than parsing.
      if (!(parsed && text.equals(last))) {
        parse(text);
      }
      target.add(uuid, 0, UuidText.BYTES);
    }

    private void parse(UTF8String text) {
      parsed = false;
      int length = text.numBytes();
      if (length == UuidText.CHARS) {
        text.writeToMemory(characters, Platform.BYTE_ARRAY_OFFSET);
      }
      if (!UuidText.parse(characters, 0, length, uuid, 0)) {
        throw new ColonnadeException("it is not a UUID");
      }
      if (timeBased && !ScalarBytes.isTimeBased(uuid, 0)) {
        throw new ColonnadeException("it is not a time-based UUID (version 1)");
      }
      parsed = true;
    }
  }
}
