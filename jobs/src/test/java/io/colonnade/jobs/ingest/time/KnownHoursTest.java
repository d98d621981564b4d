package io.colonnade.jobs.ingest.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.ingest.formats.TextSpan;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class KnownHoursTest {
  /** Lord Howe Island moves its clocks by half an hour, here back at 15:00 UTC. */
  private static final ZoneId ZONE = ZoneId.of("Australia/Lord_Howe");

  private static final Instant CHANGE = Instant.parse("2023-04-01T15:00:00Z");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "uuuu-MM-dd'T'HH:mm:ss.SSSXXX",
        "uuuu-MM-dd HH:mm:ss.SSSSSS",
        "uuuu-MM-dd HH:mm:ss,SSS",
        "M/d/uuuu h:mm:ss.SSS a",
        "MMMM d, uuuu H:mm:ss.SSS"
      })
  void timesInAnyOrderAreThoseThatWerePrinted(String pattern) {
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(ZONE);
    TimeParser parser = new TimeParser(TimeParser.MONTH_FIRST, ZONE);
    SplittableRandom random = new SplittableRandom(5);
    for (int i = 0; i < 10_000; i++) {
      Instant time = CHANGE.plusMillis(random.nextLong(-400_000_000, 400_000_000));
      long parsed = parser.parse(TextSpan.of(format.format(time)));
      boolean secondPass = !time.isBefore(CHANGE) && time.isBefore(CHANGE.plusSeconds(1800));
      assertThat(parsed + (secondPass ? parser.repeatMillis() : 0)).isEqualTo(time.toEpochMilli());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"60:00", "00:60", "0x:00", "00:0", "00:00.", "00:00.1234567890", "00.5", "0"})
  void aKnownHourExcusesNoBadMinute(String rest) {
    TimeParser parser = new TimeParser(null, ZONE);
    parser.parse(TextSpan.of("2023-06-01 10:00:00"));
    assertThatThrownBy(() -> parser.parse(TextSpan.of("2023-06-01 10:" + rest)))
        .isInstanceOf(BadLineException.class);
  }
}
