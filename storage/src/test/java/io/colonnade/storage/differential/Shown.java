package io.colonnade.storage.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.data.GettableByIndex;
import com.datastax.oss.driver.shaded.guava.common.net.InetAddresses;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.CollectionVector;
import io.colonnade.storage.model.vector.DecimalVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.StructVector;
import io.colonnade.storage.model.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;

/** The same text for a value, whether the Java driver decoded it or we did. */
final class Shown {
  private Shown() {}

  static String of(GettableByIndex values, int index) {
    return values.isNull(index) ? "null" : of(values.getObject(index));
  }

  private static String of(Object value) {
    if (value instanceof GettableByIndex struct) {
      return IntStream.range(0, struct.size()).mapToObj(i -> of(struct, i)).toList().toString();
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream().map(e -> of(e.getKey()) + "=" + of(e.getValue())).toList()
          + "";
    } else if (value instanceof Iterable<?> elements) {
      return StreamSupport.stream(elements.spliterator(), false).map(Shown::of).toList().toString();
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return "0x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof BigInteger integer) {
      return of(new BigDecimal(integer));
    } else if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros().toPlainString();
    } else if (value instanceof Instant instant) {
      return Long.toString(instant.toEpochMilli() * 1_000);
    } else if (value instanceof LocalDate date) {
      return Long.toString(date.toEpochDay());
    } else if (value instanceof LocalTime time) {
      return Long.toString(time.toNanoOfDay());
    } else if (value instanceof Boolean flag) {
      return flag ? "1" : "0";
    } else if (value instanceof Float number) {
      return Double.toString(number.doubleValue());
    }
    return value instanceof String text ? "'" + text + "'" : value.toString();
  }

  static String of(Vector vector, int index, CqlType type) {
    if (vector.isNull(index)) {
      return "null";
    } else if (vector instanceof NumberVector numbers) {
      return numbers.isFloating() ? of(numbers.getDouble(index)) : of(numbers.getLong(index));
    } else if (vector instanceof DecimalVector decimals) {
      return of(decimals.get(index));
    } else if (vector instanceof StructVector struct) {
      return IntStream.range(0, struct.childCount())
          .mapToObj(i -> of(struct.child(i), index, type.parts().get(i)))
          .toList()
          .toString();
    } else if (vector instanceof CollectionVector entries) {
      return IntStream.range(entries.offset(index), entries.offset(index) + entries.length(index))
          .mapToObj(
              i ->
                  of(entries.elements(), i, type.parts().get(0))
                      + (type.parts().size() == 2
                          ? "=" + of(entries.mapValues(), i, type.parts().get(1))
                          : ""))
          .toList()
          .toString();
    }
    BytesVector all = (BytesVector) vector;
    byte[] bytes =
        Arrays.copyOfRange(all.bytes(), all.offset(index), all.offset(index) + all.length(index));
    String text = new String(bytes, UTF_8);
    return switch ((ScalarType) type) {
      case BLOB -> of(ByteBuffer.wrap(bytes));
      case DURATION -> of(CqlDuration.from(text));
      case INET -> of(InetAddresses.forString(text));
      case UUID, TIMEUUID -> text;
      default -> of(text);
    };
  }
}
