package io.colonnade.jobs.parquet;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;

/** Gives the day of a timestamp or a date, as Spark's {@code to_date} does. */
final class DayReader {
  /** The day of a null. */
  static final long NONE = Long.MIN_VALUE;

  private static final long MICROS_A_SECOND = 1_000_000;
  private static final long SECONDS_A_DAY = 86_400;

  private final boolean isDate;
  private final ZoneRules rules;

  /** The zone has this offset from one second up to another. */
  private int offset;

  private long offsetFrom;
  private long offsetTo;

  DayReader(boolean isDate, ZoneId zone) {
    this.isDate = isDate;
    rules = zone.getRules();
  }

  /** In days since 1970. */
  long day(SpecializedGetters times, int index) {
    if (times.isNullAt(index)) {
      return NONE;
    } else if (isDate) {
      return times.getInt(index);
    }
    long second = Math.floorDiv(times.getLong(index), MICROS_A_SECOND);
    if (second < offsetFrom || second >= offsetTo) {
      findOffset(second);
    }
    return Math.floorDiv(second + offset, SECONDS_A_DAY);
  }

  /** The first index in a range whose day is another. */
  int endOfDay(long day, SpecializedGetters times, int from, int to) {
    for (int i = from; i < to; i++) {
      if (day(times, i) != day) {
        return i;
      }
    }
    return to;
  }

  private void findOffset(long second) {
    Instant instant = Instant.ofEpochSecond(second);
    ZoneOffsetTransition last = rules.previousTransition(instant.plusSeconds(1));
    ZoneOffsetTransition next = rules.nextTransition(instant);
    offset = rules.getOffset(instant).getTotalSeconds();
    offsetFrom = last == null ? Long.MIN_VALUE : last.toEpochSecond();
    offsetTo = next == null ? Long.MAX_VALUE : next.toEpochSecond();
  }
}
