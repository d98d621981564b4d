package io.colonnade.jobs.ingest.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.jobs.ingest.formats.BadLineException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TimeParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2016-04-13T19:21:05                    |                     | 2016-04-13T19:21:05Z
          2016-04-13                             |                     | 2016-04-13T00:00:00Z
          20160413                               | yyyyMMdd            | 2016-04-13T00:00:00Z
          2016-04-13 19:21                       |                     | 2016-04-13T19:21:00Z
          2016/4/13 19:21:05,25                  |                     | 2016-04-13T19:21:05.250Z
          2016-04-13T19:21:05.123999Z            |                     | 2016-04-13T19:21:05.123Z
          2016-04-13 19:21:05 -0530              |                     | 2016-04-14T00:51:05Z
          2016-04-13T19:21:05+02:00[Europe/Rome] |                     | 2016-04-13T17:21:05Z
          4/13/2016 12:21:05 AM                  |                     | 2016-04-13T00:21:05Z
          4/13/16 12:21 pm                       |                     | 2016-04-13T12:21:00Z
          13.04.2016, 19:21:05                   |                     | 2016-04-13T19:21:05Z
          Apr 1, 2016 7:21:05 PM                 |                     | 2016-04-01T19:21:05Z
          1-Apr-16 19:21:05 UTC                  |                     | 2016-04-01T19:21:05Z
          1/4/2016 19:21:05                      | dmy                 | 2016-04-01T19:21:05Z
          1/4/2016 19:21:05                      | mdy                 | 2016-01-04T19:21:05Z
          4/1/2016 7:21:05 pm                    | M/d/yyyy h:mm:ss a  | 2016-04-01T19:21:05Z
          20160401192105                         | yyyyMMddHHmmss      | 2016-04-01T19:21:05Z
          1644227583                             |                     | 2022-02-07T09:53:03Z
          1644227583.25                          |                     | 2022-02-07T09:53:03.250Z
          1644227583250                          |                     | 2022-02-07T09:53:03.250Z
          1644227583250999999                    |                     | 2022-02-07T09:53:03.250Z
          90                                     | epoch-seconds       | 1970-01-01T00:01:30Z
          90                                     | epoch-millis        | 1970-01-01T00:00:00.090Z
          """)
  void readsCommonForms(String text, String format, Instant expected) {
    assertThat(new TimeParser(format, ZoneOffset.UTC).parse(text))
        .isEqualTo(expected.toEpochMilli());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "noon",
        "10:00",
        "2016-02-30 10:00",
        "2016-04-13 24:00",
        "4/13/2016 13:00 PM",
        "13/13/2016 10:00",
        "16-04-12 10:00",
        "2016-04-13 10:00 CST",
        "90",
        "42473.5",
        "20160401192105",
        "1.64423E+09"
      })
  void refusesWhatItWouldHaveToGuess(String text) {
    assertThatThrownBy(() -> new TimeParser(null, ZoneOffset.UTC).parse(text))
        .isInstanceOf(BadLineException.class);
  }

  /** Fitbit's files fix the order of their dates, and ignore the flag. */
  @ParameterizedTest
  @ValueSource(strings = {"04/13/16 7h", "20160401192105"})
  void advisesAFormatOnlyWhereNoneIsSet(String text) {
    assertThatThrownBy(() -> new TimeParser(null, ZoneOffset.UTC).parse(text))
        .hasMessageEndingWith("Describe it with --time-format");
    assertThatThrownBy(() -> new TimeParser(TimeParser.MONTH_FIRST, ZoneOffset.UTC).parse(text))
        .hasMessageNotContaining("--time-format");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Europe/Paris", "America/Sao_Paulo", "Australia/Lord_Howe"})
  void agreesWithJavaTimeThroughClockChanges(ZoneId zone) {
    DateTimeFormatter us = DateTimeFormatter.ofPattern("M/d/yyyy h:mm:ss a", Locale.US);
    TimeParser parser = new TimeParser("mdy", zone);
    SplittableRandom random = new SplittableRandom(1);
    for (LocalDateTime time = LocalDateTime.of(2016, 1, 1, 0, 0);
        time.getYear() == 2016;
        time = time.plusSeconds(random.nextInt(1500))) {
      String text = us.format(time);
      int offsets = zone.getRules().getValidOffsets(time).size();
      if (offsets == 0) {
        assertThatThrownBy(() -> parser.parse(text)).hasMessageContaining("does not exist");
      } else {
        assertThat(parser.parse(text)).isEqualTo(time.atZone(zone).toInstant().toEpochMilli());
        assertThat(parser.repeatMillis() > 0).isEqualTo(offsets == 2);
      }
    }
  }

  @Test
  void damagedTextGivesATimeOrABadLine() {
    SplittableRandom random = new SplittableRandom(2);
    String[] seeds = {"2016-04-13T19:21:05.123+02:00", "Apr 1, 2016 7:21 PM", "1644227583.25"};
    TimeParser parser = new TimeParser(null, ZoneId.of("Europe/Paris"));
    int refused = 0;
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder(seeds[i % seeds.length]);
      text.setCharAt(random.nextInt(text.length()), "0129:-/.,[]+ TZ".charAt(random.nextInt(15)));
      text.setLength(text.length() - random.nextInt(4));
      try {
        parser.parse(text.toString());
      } catch (BadLineException expected) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 19_999);
  }
}
