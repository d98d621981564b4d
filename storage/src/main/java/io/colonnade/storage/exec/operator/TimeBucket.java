package io.colonnade.storage.exec.operator;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.ScalarType;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A way to divide time into buckets. {@link BucketCursor} applies it. */
public sealed interface TimeBucket extends Serializable {
  /** The type of a bucket's value: a timestamp for its first instant, or a date. */
  default ScalarType type() {
    return ScalarType.TIMESTAMP;
  }

  /**
   * Whether a later instant is never in an earlier bucket. It can be in a zone whose clocks were
   * once set back across the start of one, for example from 00:01 to 23:01.
   */
  default boolean isMonotonic() {
    if (this instanceof Fixed) {
      return true;
    }
    ZoneId zone = this instanceof Calendar calendar ? calendar.zone() : ((LocalDay) this).zone();
    BucketCursor cursor = new BucketCursor(this);
    return clockChanges(zone)
        .map(change -> TimeUnit.SECONDS.toMicros(change.toEpochSecond()))
        .allMatch(at -> cursor.of(at - 1) <= cursor.of(at));
  }

  /** A zone's changes of offset, until its yearly rule has fallen on every date that it can. */
  static Stream<ZoneOffsetTransition> clockChanges(ZoneId zone) {
    ZoneRules rules = zone.getRules();
    Instant last = Instant.parse("2130-01-01T00:00:00Z");
    return Stream.iterate(
        rules.nextTransition(Instant.parse("1800-01-01T00:00:00Z")),
        change -> change != null && change.getInstant().isBefore(last),
        change -> rules.nextTransition(change.getInstant()));
  }

  /** The units of the calendar and the clock whose start depends on the time zone. */
  enum Unit {
    MINUTE,
    HOUR,
    DAY,
    WEEK,
    MONTH,
    QUARTER,
    YEAR
  }

  /** The buckets of Spark's {@code date_trunc}. */
  record Calendar(Unit unit, ZoneId zone) implements TimeBucket {
    @Override
    public String toString() {
      return unit.name().toLowerCase(Locale.ROOT) + " in " + zone;
    }
  }

  /** The buckets of Spark's {@code to_date}. */
  record LocalDay(ZoneId zone) implements TimeBucket {
    @Override
    public ScalarType type() {
      return ScalarType.DATE;
    }

    @Override
    public String toString() {
      return "date in " + zone;
    }
  }

  /**
   * The buckets of Spark's tumbling {@code window}, in microseconds from 1970 UTC plus an offset.
   */
  record Fixed(long width, long offset) implements TimeBucket {
    private static final String SPAN =
        "([0-9]{1,18}) *(microsecond|millisecond|second|minute|hour|day|week)s?";
    private static final Pattern TEXT = Pattern.compile(SPAN + "(?: *\\+ *" + SPAN + ")?");
    private static final Map<String, ChronoUnit> UNITS =
        Map.of(
            "microsecond", ChronoUnit.MICROS,
            "millisecond", ChronoUnit.MILLIS,
            "second", ChronoUnit.SECONDS,
            "minute", ChronoUnit.MINUTES,
            "hour", ChronoUnit.HOURS,
            "day", ChronoUnit.DAYS,
            "week", ChronoUnit.WEEKS);

    private static @Nullable Fixed parse(String text) {
      Matcher span = TEXT.matcher(text);
      if (!span.matches()) {
        return null;
      }
      long width = micros(span.group(1), span.group(2));
      long offset = span.group(3) == null ? 0 : micros(span.group(3), span.group(4));
      return width > 0 && offset >= 0 ? new Fixed(width, offset % width) : null;
    }

    /** The span in microseconds, or -1 if it does not fit in a long. */
    private static long micros(String count, String unit) {
      long each = UNITS.getOrDefault(unit, ChronoUnit.MICROS).getDuration().toNanos() / 1000;
      return Long.parseLong(count) > Long.MAX_VALUE / each ? -1 : Long.parseLong(count) * each;
    }

    /** Text that {@link TimeBucket#parse} reads back. */
    @Override
    public String toString() {
      return span(width) + (offset == 0 ? "" : " + " + span(offset));
    }

    private static String span(long micros) {
      return micros % 1_000_000 == 0 ? micros / 1_000_000 + " seconds" : micros + " microseconds";
    }
  }

  /** The bucket of a unit that {@code date_trunc} knows, or null. */
  static @Nullable TimeBucket truncation(String unit, ZoneId zone) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "microsecond" -> new Fixed(1, 0);
      case "millisecond" -> new Fixed(1000, 0);
      case "second" -> new Fixed(1_000_000, 0);
      case "minute" -> new Calendar(Unit.MINUTE, zone);
      case "hour" -> new Calendar(Unit.HOUR, zone);
      case "day", "dd" -> new Calendar(Unit.DAY, zone);
      case "week" -> new Calendar(Unit.WEEK, zone);
      case "month", "mon", "mm" -> new Calendar(Unit.MONTH, zone);
      case "quarter" -> new Calendar(Unit.QUARTER, zone);
      case "year", "yyyy", "yy" -> new Calendar(Unit.YEAR, zone);
      default -> null;
    };
  }

  /** Reads a unit such as {@code hour}, or a width such as {@code 5 minutes + 30 seconds}. */
  static TimeBucket parse(String text, ZoneId zone) {
    String plain = text.strip().toLowerCase(Locale.ROOT);
    TimeBucket unit = truncation(plain, zone);
    TimeBucket bucket = unit != null ? unit : Fixed.parse(plain);
    if (bucket == null) {
      throw new ColonnadeException(
          "'%s' is no time bucket. Give a unit from second to year, such as 'hour', or a width such as '5 minutes'"
              .formatted(text));
    }
    return bucket;
  }
}
