package io.colonnade.jobs.heartrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.ColonnadeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class WidthTest {
  private static final long MICROS = 1_000_000;

  @ParameterizedTest
  @CsvSource({
    "HOUR,hour",
    "60m,hour",
    "1 min,minute",
    "24h,day",
    "7d,week",
    "300s,5 minutes",
    "90 minutes,90 minutes",
    "3mo,quarter",
    "12 months,year",
    "2w,2 weeks"
  })
  void spellingsOfAWidthHaveOneName(String text, String name) {
    assertThat(Width.parse(text)).hasToString(name).isEqualTo(Width.parse(name));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "0m", "-5m", "1.5h", "5ms", "1M", "101y", "9999999999w", "h;"})
  void otherTextIsRefused(String text) {
    assertThatThrownBy(() -> Width.parse(text))
        .isInstanceOf(ColonnadeException.class)
        .hasMessageContaining("'" + text + "'");
  }

  @ParameterizedTest
  @CsvSource({
    "week,Europe/Paris,2024-03-31T12:00Z,2024-03-25T00:00+01:00,2024-04-01T00:00+02:00",
    "6h,Europe/Paris,2024-10-27T01:30Z,2024-10-27T00:00+02:00,2024-10-27T06:00+01:00",
    "5m,Europe/Paris,2024-10-27T01:32Z,2024-10-27T02:30+01:00,2024-10-27T02:35+01:00",
    "month,America/Havana,2020-11-01T05:30Z,2020-11-01T00:00-04:00,2020-12-01T00:00-05:00",
    "quarter,Asia/Kathmandu,1969-12-01T00:00Z,1969-10-01T00:00+05:30,1970-01-01T00:00+05:30",
    "day,America/Sao_Paulo,2018-11-04T12:00Z,2018-11-04T01:00-02:00,2018-11-05T00:00-02:00"
  })
  void knownBuckets(
      String width, ZoneId zone, OffsetDateTime time, OffsetDateTime start, OffsetDateTime end) {
    assertThat(Width.parse(width).around(time.toEpochSecond() * MICROS, zone))
        .isEqualTo(new Width.Bucket(start.toEpochSecond() * MICROS, end.toEpochSecond() * MICROS));
  }

  /** These clocks change by half an hour, off the hour, at midnight, across it, and by a day. */
  @ParameterizedTest
  @CsvSource({
    "Europe/Paris,2024",
    "Australia/Lord_Howe,2024",
    "Pacific/Chatham,2024",
    "Atlantic/Azores,2023",
    "America/St_Johns,2006",
    "Pacific/Apia,2011",
    "Antarctica/Troll,2024"
  })
  void bucketsStartWhereSomeoneWatchingTheClockWouldStartThem(ZoneId zone, int year) {
    Instant newYear = LocalDate.of(year, 1, 1).atStartOfDay(zone).toInstant();
    ZoneOffsetTransition change = zone.getRules().nextTransition(newYear);
    for (int i = 0; i < 3; i++, change = zone.getRules().nextTransition(change.getInstant())) {
      for (int minutes : new int[] {1, 7, 15, 45, 60, 90, 120, 300, 1440}) {
        compareWithClock(zone, change.toEpochSecond() / 60, minutes);
      }
    }
  }

  private static void compareWithClock(ZoneId zone, long changeMinute, int minutes) {
    List<Long> starts = new ArrayList<>();
    long highest = Long.MIN_VALUE;
    for (long minute = changeMinute - 3000; minute < changeMinute + 3000; minute++) {
      long shown = clock(minute, zone);
      long before = clock(minute - 1, zone);
      highest = Math.max(highest, before);
      boolean starting =
          minutes <= 60
              ? shown % minutes == 0 || shown / minutes > before / minutes
              : shown / minutes > highest / minutes;
      if (starting) {
        starts.add(minute * 60 * MICROS);
      }
    }
    Width width = Width.parse(minutes + "m");
    for (int i = 1; i < starts.size(); i++) {
      Width.Bucket bucket = new Width.Bucket(starts.get(i - 1), starts.get(i));
      for (long time :
          List.of(bucket.start(), (bucket.start() + bucket.end()) / 2, bucket.end() - 1)) {
        assertThat(width.around(time, zone)).isEqualTo(bucket);
      }
    }
  }

  private static long clock(long minute, ZoneId zone) {
    return minute
        + zone.getRules().getOffset(Instant.ofEpochSecond(minute * 60)).getTotalSeconds() / 60;
  }
}
