package io.colonnade.jobs.heartrate;

import static org.apache.spark.sql.functions.date_trunc;
import static org.apache.spark.sql.functions.to_date;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.apache.spark.sql.Column;

/** The width of a bucket of local time. */
public enum Width {
  MINUTE(ChronoUnit.MINUTES),
  HOUR(ChronoUnit.HOURS),
  DAY(ChronoUnit.DAYS);

  private static final Duration LARGEST_CLOCK_CHANGE = Duration.ofHours(2);

  private final ChronoUnit unit;

  Width(ChronoUnit unit) {
    this.unit = unit;
  }

  /**
   * The grouping key of a time's bucket. Cast to a timestamp, it is the bucket's start. Where the
   * clocks go back to midnight, as in the Azores, {@code date_trunc} would cut the day in two.
   */
  public Column bucket(Column time) {
    return this == DAY ? to_date(time) : date_trunc(toString(), time);
  }

  /** The start of the {@link #bucket} that holds the instant. */
  Instant start(Instant instant, ZoneId zone) {
    ZonedDateTime start = instant.atZone(zone).truncatedTo(unit);
    return (this == DAY ? start.withEarlierOffsetAtOverlap() : start).toInstant();
  }

  /** An instant by which every bucket that starts before {@code limit} has ended. */
  Instant endOfBucketsBefore(Instant limit, ZoneId zone) {
    return start(limit.minusNanos(1), zone).plus(unit.getDuration()).plus(LARGEST_CLOCK_CHANGE);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
