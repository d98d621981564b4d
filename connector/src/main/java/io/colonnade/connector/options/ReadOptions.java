package io.colonnade.connector.options;

import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * How one query reads one table.
 *
 * @param asOf the instant at which TTLs are judged, or null for the table's own
 * @param asString the exact names of the table's columns that are read as text
 * @param splitCount if positive, the number of splits
 * @param splitSize in uncompressed bytes
 */
public record ReadOptions(
    @Nullable Instant asOf,
    Set<String> asString,
    boolean allowFiltering,
    boolean pushdown,
    int splitCount,
    long splitSize,
    boolean emptyCollections,
    DirectJoin directJoin,
    double directJoinRatio) {
  /** Whether a join looks up its keys in the table. */
  public enum DirectJoin {
    AUTO,
    ON,
    OFF
  }

  private static final int MAX_SPLITS = 1_000_000;

  public ReadOptions {
    asString = Set.copyOf(asString);
  }

  /** Reads the options; a time without an offset is in {@code zone}. */
  public static ReadOptions of(Options options, Set<String> asString, ZoneId zone, Instant now) {
    return new ReadOptions(
        options.has(Option.AS_OF) ? asOf(options, zone, now) : null,
        asString,
        options.flag(Option.ALLOW_FILTERING),
        options.flag(Option.PUSHDOWN),
        options.has(Option.SPLIT_COUNT)
            ? (int) options.number(Option.SPLIT_COUNT, 1, MAX_SPLITS)
            : 0,
        options.number(
            Option.SPLIT_SIZE,
            1,
            Long.MAX_VALUE,
            JavaUtils::byteStringAsBytes,
            "a size such as 64m"),
        options.flag(Option.EMPTY_COLLECTIONS),
        DirectJoin.valueOf(
            options
                .choice(Option.DIRECT_JOIN, List.of("auto", "on", "off"))
                .toUpperCase(Locale.ROOT)),
        directJoinRatio(options));
  }

  private static double directJoinRatio(Options options) {
    double ratio = NumberUtils.toDouble(options.text(Option.DIRECT_JOIN_RATIO), Double.NaN);
    if (Double.isNaN(ratio) || ratio < 0) {
      throw options.invalid(
          Option.DIRECT_JOIN_RATIO, "a number that is not negative, such as 0.25");
    }
    return ratio;
  }

  private static Instant asOf(Options options, ZoneId zone, Instant now) {
    String text = options.text(Option.AS_OF).strip();
    if (text.equalsIgnoreCase("now")) {
      return now;
    }
    var micros = DateTimeUtils.stringToTimestamp(UTF8String.fromString(text), zone);
    if (micros.isEmpty()) {
      throw options.invalid(Option.AS_OF, "now, or a timestamp such as 2019-03-04T07:01:00Z");
    }
    return Instant.EPOCH.plus((Long) micros.get(), ChronoUnit.MICROS);
  }
}
