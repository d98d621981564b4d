package io.colonnade.storage.exec.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.exec.operator.TimeBucket.Unit;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Random;
import java.util.function.ToLongFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A cursor that wanders around a change of clocks agrees with java.time at every step. */
class BucketCursorTest {
  private static final long MICROS = 1_000_000;

  @ParameterizedTest
  @CsvSource({
    "UTC, 1970-01-01T00:00:00Z",
    "Asia/Kathmandu, 1985-12-31T18:30:00Z",
    "America/New_York, 2024-03-10T07:00:00Z",
    "America/New_York, 2024-11-03T06:00:00Z",
    "America/St_Johns, 2006-10-29T02:31:00Z",
    "Australia/Lord_Howe, 2024-04-06T15:00:00Z",
    "America/Sao_Paulo, 2018-11-04T03:00:00Z",
    "Pacific/Apia, 2011-12-30T10:00:00Z"
  })
  void agreesWithJavaTime(ZoneId zone, Instant change) {
    ZonedDateTime start = change.atZone(zone);
    for (Unit unit : Unit.values()) {
      check(
          new TimeBucket.Calendar(unit, zone),
          start,
          t -> truncate(t, unit).toEpochSecond() * MICROS);
    }
    check(new TimeBucket.LocalDay(zone), start, time -> time.toLocalDate().toEpochDay());
    check(
        TimeBucket.parse("7 minutes + 30 seconds", zone),
        start,
        time -> (Math.floorDiv(time.toEpochSecond() - 30, 420) * 420 + 30) * MICROS);
  }

  private static void check(
      TimeBucket bucket, ZonedDateTime change, ToLongFunction<ZonedDateTime> expected) {
    Random random = new Random(1);
    BucketCursor cursor = new BucketCursor(bucket);
    for (int i = 0; i < 1_000; i++) {
      // Whole minutes, and the microseconds beside them, are where buckets end.
      long reach = 1L << random.nextInt(20);
      ZonedDateTime time =
          change
              .plusMinutes(random.nextLong(-reach, reach))
              .plusNanos(1_000L * random.nextInt(-1, 2));
      assertThat(cursor.of(time.toEpochSecond() * MICROS + time.getNano() / 1_000))
          .as("%s of %s", bucket, time)
          .isEqualTo(expected.applyAsLong(time));
    }
  }

  private static ZonedDateTime truncate(ZonedDateTime time, Unit unit) {
    LocalDate day = time.toLocalDate();
    return switch (unit) {
      case MINUTE -> time.truncatedTo(ChronoUnit.MINUTES);
      case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
      case DAY -> time.truncatedTo(ChronoUnit.DAYS);
      case WEEK -> day.with(DayOfWeek.MONDAY).atStartOfDay(time.getZone());
      case MONTH -> day.withDayOfMonth(1).atStartOfDay(time.getZone());
      case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay(time.getZone());
      case YEAR -> day.withDayOfYear(1).atStartOfDay(time.getZone());
    };
  }
}
