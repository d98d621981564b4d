package io.colonnade.connector.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.exec.operator.BucketCursor;
import io.colonnade.storage.exec.operator.TimeBucket;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Buckets equal Spark's own around every change of the clocks, whatever was looked up before. */
class TimeBucketTest {
  private static final long[] SECONDS_FROM_CHANGE = {
    -90_000, -3601, -3600, -1800, -61, -30, -1, 0, 1, 30, 60, 1799, 1800, 3540, 3600, 86_400
  };

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UTC",
        "+05:45",
        "America/St_Johns",
        "America/Sao_Paulo",
        "America/Havana",
        "Australia/Lord_Howe",
        "Pacific/Apia",
        "Africa/Monrovia",
        "America/Juneau"
      })
  void equalsDateTruncAndToDate(String zoneName) {
    ZoneId zone = ZoneId.of(zoneName);
    long[] instants = instants(zone);
    for (String unit :
        List.of(
            "millisecond", "second", "minute", "HOUR", "dd", "week", "mon", "quarter", "yyyy")) {
      int level = DateTimeUtils.parseTruncLevel(UTF8String.fromString(unit));
      boolean isLongerThanADay = List.of("week", "mon", "quarter", "yyyy").contains(unit);
      BucketCursor cursor = new BucketCursor(TimeBucket.parse(unit, zone));

      assertThat(LongStream.of(instants).map(cursor::of).toArray())
          .as(unit)
          .isEqualTo(
              LongStream.of(instants)
                  .map(micros -> DateTimeUtils.truncTimestamp(micros, level, zone))
                  .map(start -> isLongerThanADay ? firstOfTwo(start, zone) : start)
                  .toArray());
    }
    assertThat(
            LongStream.of(instants)
                .map(new BucketCursor(new TimeBucket.LocalDay(zone))::of)
                .toArray())
        .isEqualTo(
            LongStream.of(instants)
                .map(micros -> DateTimeUtils.microsToDays(micros, zone))
                .toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"America/Havana", "America/New_York"})
  void theExtensionsKeepSparksStartOfAMonthWithTwoMidnights(String zone, @TempDir Path store) {
    Map<String, String> settings = new HashMap<>(Sparks.catalog("wc", store));
    settings.put("spark.sql.session.timeZone", zone);
    SparkSession spark = Sparks.withExtensions(settings);
    String hours =
        "(SELECT 1 k, TIMESTAMP'2020-10-31' + make_dt_interval(0, int(id)) time FROM range(72))";
    spark.sql("CREATE NAMESPACE wc.p");
    spark.sql(
        "CREATE TABLE wc.p.t TBLPROPERTIES ('cql' = 'k int, time timestamp, PRIMARY KEY (k, time)')");
    spark.sql("INSERT INTO wc.p.t " + hours);
    String months = "SELECT date_trunc('month', time), count(*) FROM %s GROUP BY 1 ORDER BY 1";

    assertThat(spark.sql(months.formatted("wc.p.t")).collectAsList())
        .isEqualTo(spark.sql(months.formatted(hours)).collectAsList());
  }

  @Test
  void readsWidthsWithOffsets() {
    assertThat(TimeBucket.parse(" 1 Day + 90 minutes", ZoneOffset.UTC))
        .isEqualTo(new TimeBucket.Fixed(86_400_000_000L, 5_400_000_000L));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "0 hours", "-1 hour", "2 months", "999999999999999999 weeks", "1 hour +"})
  void refusesWhatIsNoWidth(String text) {
    assertThatThrownBy(() -> TimeBucket.parse(text, ZoneOffset.UTC))
        .isInstanceOf(ColonnadeException.class)
        .hasMessageContaining("'" + text + "' is no time bucket");
  }

  /**
   * When midnight occurs twice, Spark 3.5 and Colonnade start at the first, but Spark 4.3 at
   * either.
   */
  private static long firstOfTwo(long micros, ZoneId zone) {
    return DateTimeUtils.instantToMicros(
        DateTimeUtils.microsToInstant(micros)
            .atZone(zone)
            .withEarlierOffsetAtOverlap()
            .toInstant());
  }

  /** Forwards and backwards through each change until 2040, then at random. */
  private static long[] instants(ZoneId zone) {
    List<Long> seconds = new ArrayList<>();
    ZoneOffsetTransition change =
        zone.getRules().nextTransition(Instant.parse("1800-01-01T00:00:00Z"));
    for (;
        change != null && change.getDateTimeAfter().getYear() < 2040;
        change = zone.getRules().nextTransition(change.getInstant())) {
      int count = SECONDS_FROM_CHANGE.length;
      for (int i = 0; i < 2 * count; i++) {
        seconds.add(
            change.toEpochSecond() + SECONDS_FROM_CHANGE[i < count ? i : 2 * count - 1 - i]);
      }
    }
    return LongStream.concat(
            seconds.stream()
                .flatMapToLong(second -> LongStream.of(second * 1_000_000 - 1, second * 1_000_000)),
            new Random(1).longs(1000, -70_000_000_000_000_000L, 260_000_000_000_000_000L))
        .toArray();
  }
}
