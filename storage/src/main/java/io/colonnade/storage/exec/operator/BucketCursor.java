package io.colonnade.storage.exec.operator;

import io.colonnade.storage.exec.operator.TimeBucket.Calendar;
import io.colonnade.storage.exec.operator.TimeBucket.Fixed;
import io.colonnade.storage.exec.operator.TimeBucket.LocalDay;
import io.colonnade.storage.exec.operator.TimeBucket.Unit;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Finds the time bucket of an instant. It remembers the interval around the previous instant that
 * has the same bucket, so rows in time order cost two comparisons each. It is not thread-safe.
 */
public final class BucketCursor {
  private static final long MICROS = 1_000_000;
  private static final long DAY_SECONDS = 86_400;

  /** More than any change of a zone's offset. */
  private static final long MAX_OFFSET_CHANGE_SECONDS = 2 * DAY_SECONDS;

  private final TimeBucket bucket;

  // The microseconds from `first` to `last` are in the bucket called `value`.
  private long first = 1;
  private long last;
  private long value;
  private boolean monotonic = true;

  // From second `periodStart` until `periodEnd` the zone is `offset` seconds ahead of UTC.
  private long periodStart;
  private long periodEnd;
  private int offset;

  public BucketCursor(TimeBucket bucket) {
    this.bucket = bucket;
  }

  /** The bucket of an instant: its start in microseconds, or its date in days. */
  public long of(long micros) {
    if (micros < first || micros > last) {
      seek(micros);
    }
    return value;
  }

  /** The index of the first instant that is not known to be in the bucket found last. */
  int endOfBucket(long[] micros, int from, int to) {
    long low = first;
    long high = last;
    int end = from;
    while (end < to && micros[end] >= low && micros[end] <= high) {
      end++;
    }
    return end;
  }

  /**
   * Whether sorted instants near the last one never return to a bucket that they have left. They
   * can return when clocks are set back, for example from 00:01 to 23:01.
   */
  boolean isMonotonic() {
    return monotonic;
  }

  private void seek(long micros) {
    if (bucket instanceof Fixed fixed) {
      value = micros - Math.floorMod(micros - fixed.offset(), fixed.width());
      first = Math.min(value, micros);
      last = Math.max(micros, value + (fixed.width() - 1));
    } else if (bucket instanceof Calendar calendar) {
      seekLocal(Math.floorDiv(micros, MICROS), calendar.unit(), calendar.zone());
    } else {
      seekLocal(Math.floorDiv(micros, MICROS), Unit.DAY, ((LocalDay) bucket).zone());
    }
  }

  private void seekLocal(long second, Unit unit, ZoneId zone) {
    if (second < periodStart || second >= periodEnd) {
      seekPeriod(Instant.ofEpochSecond(second), zone.getRules());
    }
    long day = Math.floorDiv(second + offset, DAY_SECONDS);
    ChronoUnit clockUnit =
        switch (unit) {
          case MINUTE -> ChronoUnit.MINUTES;
          case HOUR -> ChronoUnit.HOURS;
          case DAY -> ChronoUnit.DAYS;
          default -> null;
        };
    long start;
    long end;
    if (clockUnit == null) {
      LocalDate firstDay = firstDay(LocalDate.ofEpochDay(day), unit);
      start = firstDay.toEpochDay() * DAY_SECONDS - offset;
      end = nextFirstDay(firstDay, unit).toEpochDay() * DAY_SECONDS - offset;
      value = Math.multiplyExact(firstDay.atStartOfDay(zone).toEpochSecond(), MICROS);
    } else {
      long width = clockUnit.getDuration().toSeconds();
      start = second - Math.floorMod(second + offset, width);
      end = start + width;
      long truncated =
          start >= periodStart
              ? start
              : Instant.ofEpochSecond(second).atZone(zone).truncatedTo(clockUnit).toEpochSecond();
      value = bucket instanceof LocalDay ? day : Math.multiplyExact(truncated, MICROS);
    }
    first = Math.max(Math.max(start, periodStart), Long.MIN_VALUE / MICROS) * MICROS;
    last = Math.min(Math.min(end, periodEnd), Long.MAX_VALUE / MICROS) * MICROS - 1;
    monotonic =
        start - MAX_OFFSET_CHANGE_SECONDS > periodStart
            && end + MAX_OFFSET_CHANGE_SECONDS < periodEnd;
  }

  private void seekPeriod(Instant instant, ZoneRules rules) {
    offset = rules.getOffset(instant).getTotalSeconds();
    ZoneOffsetTransition previous = rules.previousTransition(instant.plusSeconds(1));
    ZoneOffsetTransition next = rules.nextTransition(instant);
    periodStart = previous == null ? Long.MIN_VALUE : previous.toEpochSecond();
    periodEnd = next == null ? Long.MAX_VALUE : next.toEpochSecond();
  }

  private static LocalDate firstDay(LocalDate date, Unit unit) {
    return switch (unit) {
      case WEEK -> date.with(DayOfWeek.MONDAY);
      case MONTH -> date.withDayOfMonth(1);
      case QUARTER -> date.with(IsoFields.DAY_OF_QUARTER, 1);
      default -> date.withDayOfYear(1);
    };
  }

  private static LocalDate nextFirstDay(LocalDate firstDay, Unit unit) {
    return switch (unit) {
      case WEEK -> firstDay.plusWeeks(1);
      case MONTH -> firstDay.plusMonths(1);
      case QUARTER -> firstDay.plusMonths(3);
      default -> firstDay.plusYears(1);
    };
  }
}
