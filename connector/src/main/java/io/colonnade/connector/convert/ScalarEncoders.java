package io.colonnade.connector.convert;

import io.colonnade.connector.convert.ValueEncoder.Rules;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.DurationText;
import io.colonnade.storage.model.schema.ScalarBytes;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.runtime.BoxesRunTime;

/** Encoders for the CQL types that have no parts. */
final class ScalarEncoders {
  private static final long NANOS_A_DAY = Duration.ofDays(1).toNanos();
  private static final long MICROS_A_DAY = NANOS_A_DAY / 1000;

  /** A time of day other than midnight after a date, which Spark's cast to a date ignores. */
  private static final Pattern AFTER_MIDNIGHT = Pattern.compile("\\d[ T][ 0:.]*+[1-9]");

  private ScalarEncoders() {}

  static ValueEncoder of(DataType source, ScalarType target, Rules rules) {
    ValueEncoder direct = direct(source, target, rules);
    if (direct != null) {
      return direct;
    }
    DataType via = SparkTypes.toSpark(target);
    boolean parses = source instanceof StringType && !(via instanceof BinaryType);
    ValueEncoder encoder = direct(via, target, rules);
    if (encoder == null || !(parses || Cast.canANSIStoreAssign(source, via))) {
      throw mismatch(source, target);
    }
    return cast(source, via, encoder, rules);
  }

  static ColonnadeException mismatch(DataType source, CqlType target) {
    String remedy = "";
    if (target instanceof CqlType.Struct) {
      remedy = ", which takes a " + SparkTypes.toSpark(target).simpleString();
    } else if (source instanceof TimestampType && target == ScalarType.BIGINT) {
      remedy = "; choose its unit, as with unix_micros(...)";
    }
    return new ColonnadeException(
        "Spark's %s cannot be written as %s%s"
            .formatted(source.simpleString(), target.cql(), remedy));
  }

  /** An encoder that needs no cast, or null. */
  private static @Nullable ValueEncoder direct(DataType source, ScalarType target, Rules rules) {
    ValueEncoder special = null;
    IntegerGetter integer = IntegerGetter.of(source);
    if (source instanceof StringType) {
      special = TextEncoders.of(target);
    } else if (source instanceof NumericType
        && (target == ScalarType.DECIMAL || target == ScalarType.VARINT)) {
      special = fromNumber(source, target);
    } else if (integer != null) {
      special = fromInteger(integer, target);
    } else if (target == ScalarType.DURATION) {
      special = fromInterval(source);
    } else if (target == ScalarType.TIME && SparkTypes.isTimeOfDay(source)) {
      special = (row, at, out) -> addTime(out, row.getLong(at));
    }
    if (special != null || !source.equals(SparkTypes.toSpark(target))) {
      return special;
    }
    return switch (target) {
      case BOOLEAN -> (row, at, out) -> addByte(out, row.getBoolean(at) ? 1 : 0);
      case FLOAT -> (row, at, out) -> out.addInt(Float.floatToIntBits(row.getFloat(at)));
      case DOUBLE -> (row, at, out) -> out.addLong(Double.doubleToLongBits(row.getDouble(at)));
      case DATE -> (row, at, out) -> out.addInt(row.getInt(at) ^ Integer.MIN_VALUE);
      case TIMESTAMP, LEGACY_DATE ->
          rules.key()
              ? (row, at, out) -> out.addLong(exactMillis(row.getLong(at)))
              : (row, at, out) -> out.addLong(Math.floorDiv(row.getLong(at), 1000));
      case BLOB -> (row, at, out) -> out.add(row.getBinary(at));
      default -> null;
    };
  }

  /**
   * Applies Spark's ANSI cast, as its INSERT does. For a key, a cast that loses part of the value
   * is refused too.
   */
  private static ValueEncoder cast(DataType from, DataType to, ValueEncoder next, Rules rules) {
    Cast cast = ansiCast(new BoundReference(0, from, false), to, rules);
    Cast back = rules.key() && cuts(from, to) ? ansiCast(cast, from, rules) : null;
    boolean textToDateKey = rules.key() && from instanceof StringType && to instanceof DateType;
    GenericInternalRow holder = new GenericInternalRow(new Object[1]);
    return (row, at, out) -> {
      Object value = row.get(at, from);
      holder.update(0, value);
      boolean whole;
      try {
        whole = back == null || isSame(value, back.eval(holder));
        holder.update(0, cast.eval(holder));
      } catch (RuntimeException e) {
        throw new ColonnadeException("it cannot be cast to " + to.simpleString(), e);
      }
      if (!whole || (textToDateKey && AFTER_MIDNIGHT.matcher(value.toString()).find())) {
        throw new ColonnadeException(
            "it would be cut, so distinct keys would collapse. Cast it to %s first"
                .formatted(to.simpleString()));
      }
      next.encodePresent(holder, 0, out);
    };
  }

  private static Cast ansiCast(Expression value, DataType to, Rules rules) {
    return new Cast(value, to, Option.apply(rules.zone().getId()), EvalMode.ANSI());
  }

  /** Whether a cast drops a fraction or a time of day. */
  private static boolean cuts(DataType from, DataType to) {
    return (from instanceof NumericType && IntegerGetter.of(to) != null)
        || (to instanceof DateType && !(from instanceof StringType));
  }

  /** Uses Scala's equality, under which -0.0 equals 0.0. */
  private static boolean isSame(Object a, Object b) {
    return BoxesRunTime.equals(a, b);
  }

  private static @Nullable ValueEncoder fromInteger(IntegerGetter in, ScalarType target) {
    return switch (target) {
      case TINYINT ->
          (row, at, out) -> addByte(out, within(in.get(row, at), Byte.MIN_VALUE, Byte.MAX_VALUE));
      case SMALLINT ->
          (row, at, out) ->
              out.addShort((int) within(in.get(row, at), Short.MIN_VALUE, Short.MAX_VALUE));
      case INT ->
          (row, at, out) ->
              out.addInt((int) within(in.get(row, at), Integer.MIN_VALUE, Integer.MAX_VALUE));
      case BIGINT, COUNTER -> (row, at, out) -> out.addLong(in.get(row, at));
      case TIME -> (row, at, out) -> addTime(out, in.get(row, at));
      default -> null;
    };
  }

  /** Converts directly, because a cast to Spark's decimal(38,18) would round. */
  private static ValueEncoder fromNumber(DataType source, ScalarType target) {
    return (row, at, out) -> {
      Object number = row.get(at, source);
      BigDecimal padded =
          number instanceof Decimal decimal
              ? decimal.toJavaBigDecimal()
              : TextEncoders.number(number.toString(), target);
      // Spark pads to its type's scale. Equal numbers must give equal bytes, or keys would differ.
      BigDecimal value = padded.stripTrailingZeros();
      addNumber(out, value.scale() < 0 ? value.setScale(0) : value, target);
    };
  }

  private static @Nullable ValueEncoder fromInterval(DataType source) {
    if (source instanceof YearMonthIntervalType) {
      return (row, at, out) -> out.add(DurationText.encode(row.getInt(at), 0, 0));
    } else if (source instanceof DayTimeIntervalType) {
      return (row, at, out) -> {
        long micros = row.getLong(at);
        out.add(
            DurationText.encode(0, (int) (micros / MICROS_A_DAY), (micros % MICROS_A_DAY) * 1000));
      };
    } else if (source instanceof CalendarIntervalType) {
      return (row, at, out) -> {
        CalendarInterval value = row.getInterval(at);
        long micros = within(value.microseconds, Long.MIN_VALUE / 1000, Long.MAX_VALUE / 1000);
        out.add(DurationText.encode(value.months, value.days, micros * 1000));
      };
    }
    return null;
  }

  static void addNumber(Values out, BigDecimal value, ScalarType target) {
    if (target == ScalarType.VARINT
        && value.signum() != 0
        && value.stripTrailingZeros().scale() > 0) {
      throw new ColonnadeException("it is not a whole number");
    }
    out.add(ScalarBytes.ofDecimal(target, value));
  }

  static void addTime(Values out, long nanos) {
    out.addLong(within(nanos, 0, NANOS_A_DAY - 1));
  }

  private static long exactMillis(long micros) {
    long millis = micros / 1000;
    if (millis * 1000 != micros) {
      throw new ColonnadeException(
          "timestamps are stored in milliseconds, so distinct keys would collapse."
              + " Cut them first, with date_trunc('millisecond', ...)");
    }
    return millis;
  }

  private static long within(long value, long min, long max) {
    if (value < min || value > max) {
      throw new ColonnadeException("it is not between %d and %d".formatted(min, max));
    }
    return value;
  }

  // Space is reserved before bytes() is called, since reserving may replace the buffer.

  private static void addByte(Values out, long value) {
    int at = out.reserve(Byte.BYTES);
    out.bytes()[at] = (byte) value;
  }
}
