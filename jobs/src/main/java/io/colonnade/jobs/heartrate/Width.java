package io.colonnade.jobs.heartrate;

import io.colonnade.storage.ColonnadeException;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The width of a bucket of local time: a number of seconds on the clock, or else of months. Buckets
 * are counted from the local midnight that began 1970, and whole weeks from the Monday before.
 *
 * <p>A bucket starts when the clock reaches or skips a multiple of the width, so buckets follow
 * each other without gaps in every zone. When the clock is set back, a width of up to an hour
 * starts buckets again in the repeated time. A wider bucket grows instead, so that a day stays one
 * day.
 */
public record Width(long seconds, long months) implements Serializable {
  private static final long HOUR_SECONDS = 3600;
  private static final long DAY_SECONDS = 86_400;
  private static final long WEEK_SECONDS = 7 * DAY_SECONDS;
  private static final long MICROS = 1_000_000;
  private static final long MOST_YEARS = 100;
  private static final LocalDate MONTH_ZERO = LocalDate.of(1970, 1, 1);
  private static final Pattern TEXT = Pattern.compile("([1-9]\\d{0,9})? ?([a-z]+)");

  public static final Width DAY = new Width(DAY_SECONDS, 0);

  /** From the widest to the narrowest. */
  private static final List<Unit> UNITS =
      List.of(
          new Unit("year", "y", 0, 12),
          new Unit("quarter", "q", 0, 3),
          new Unit("month", "mo", 0, 1),
          new Unit("week", "w", WEEK_SECONDS, 0),
          new Unit("day", "d", DAY_SECONDS, 0),
          new Unit("hour", "h", HOUR_SECONDS, 0),
          new Unit("minute", "m|min", 60, 0),
          new Unit("second", "s|sec", 1, 0));

  private record Unit(String word, String abbreviations, long seconds, long months) {}

  /** A bucket's first microsecond, and that of the next bucket. */
  record Bucket(long start, long end) {}

  /** Reads a width such as {@code 5m}, {@code 2 hours} or {@code week}. */
  public static Width parse(String text) {
    if (text.strip().matches("\\d* ?M")) {
      throw new ColonnadeException("'" + text + "' could be minutes or months: write m or mo");
    }
    Matcher parts = TEXT.matcher(text.strip().toLowerCase(Locale.ROOT));
    for (Unit unit : parts.matches() ? UNITS : List.<Unit>of()) {
      if (parts.group(2).matches(unit.word + "s?|" + unit.abbreviations)) {
        long count = parts.group(1) == null ? 1 : Long.parseLong(parts.group(1));
        Width width = new Width(count * unit.seconds, count * unit.months);
        if (width.months > MOST_YEARS * 12 || width.seconds > MOST_YEARS * 366 * DAY_SECONDS) {
          throw new ColonnadeException("'%s' is more than %d years".formatted(text, MOST_YEARS));
        }
        return width;
      }
    }
    throw new ColonnadeException(
        "'" + text + "' is not a width such as 30s, 5m, 2h, day, week or 3mo");
  }

  /** The bucket that holds a microsecond. */
  Bucket around(long micros, ZoneId zone) {
    long second = Math.floorDiv(micros, MICROS);
    ZoneRules rules = zone.getRules();
    if (months == 0 && seconds <= HOUR_SECONDS) {
      return bucket(lastStart(second, rules), nextStart(second, rules));
    }
    long index = index(second + offset(second, rules));
    // A clock that was set back may have reached a later bucket already.
    while (firstReached(index + 1, rules) <= second) {
      index++;
    }
    return bucket(firstReached(index, rules), firstReached(index + 1, rules));
  }

  private static Bucket bucket(long startSecond, long endSecond) {
    return new Bucket(
        Math.multiplyExact(startSecond, MICROS), Math.multiplyExact(endSecond, MICROS));
  }

  private long lastStart(long second, ZoneRules rules) {
    long start = second - Math.floorMod(second + offset(second, rules), seconds);
    ZoneOffsetTransition change = rules.previousTransition(Instant.ofEpochSecond(second + 1));
    if (change == null || change.toEpochSecond() <= start) {
      return start;
    }
    long at = change.toEpochSecond();
    boolean skipsStart = index(at + offset(at, rules)) > index(at - 1 + offset(at - 1, rules));
    return skipsStart ? at : lastStart(at - 1, rules);
  }

  private long nextStart(long second, ZoneRules rules) {
    long next = second - Math.floorMod(second + offset(second, rules), seconds) + seconds;
    ZoneOffsetTransition change = rules.nextTransition(Instant.ofEpochSecond(second));
    if (change == null || next < change.toEpochSecond()) {
      return next;
    }
    long at = change.toEpochSecond();
    return lastStart(at, rules) == at ? at : nextStart(at, rules);
  }

  /** The number of the bucket that holds a second of local time. */
  private long index(long local) {
    if (months == 0) {
      return Math.floorDiv(local - origin(), seconds);
    }
    LocalDate month = LocalDate.ofEpochDay(Math.floorDiv(local, DAY_SECONDS)).withDayOfMonth(1);
    return Math.floorDiv(ChronoUnit.MONTHS.between(MONTH_ZERO, month), months);
  }

  /** The second at which the clock first reaches or skips the start of a bucket. */
  private long firstReached(long index, ZoneRules rules) {
    LocalDateTime local =
        months == 0
            ? LocalDateTime.ofEpochSecond(origin() + index * seconds, 0, ZoneOffset.UTC)
            : MONTH_ZERO.plusMonths(index * months).atStartOfDay();
    ZoneOffsetTransition change = rules.getTransition(local);
    return change != null && change.isGap()
        ? change.toEpochSecond()
        : local.toEpochSecond(rules.getOffset(local));
  }

  private long origin() {
    return seconds % WEEK_SECONDS == 0 ? -3 * DAY_SECONDS : 0;
  }

  private static int offset(long second, ZoneRules rules) {
    return rules.getOffset(Instant.ofEpochSecond(second)).getTotalSeconds();
  }

  /** The same words for every spelling of a width, since results record them. */
  @Override
  public String toString() {
    long length = seconds + months;
    for (Unit unit : UNITS) {
      long each = months == 0 ? unit.seconds : unit.months;
      if (each > 0 && length % each == 0) {
        return length == each ? unit.word : length / each + " " + unit.word + "s";
      }
    }
    throw new AssertionError();
  }
}
