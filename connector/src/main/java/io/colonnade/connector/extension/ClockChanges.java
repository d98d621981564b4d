package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.storage.exec.operator.BucketCursor;
import io.colonnade.storage.exec.operator.TimeBucket;
import java.time.Instant;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.types.DataTypes;

/**
 * When clocks go back across the midnight that starts a week or a month, that midnight occurs
 * twice, and Spark's versions differ on which one is the start. So the running Spark is compared
 * with the reader at each such change before {@code date_trunc} is pushed down.
 */
final class ClockChanges {
  private static final Instant FIRST = Instant.parse("1800-01-01T00:00:00Z");

  /** By then a zone's yearly rule has fallen on every date that it can. */
  private static final Instant LAST = Instant.parse("2130-01-01T00:00:00Z");

  private ClockChanges() {}

  /** Whether the reader's time bucket gives the same results as this {@code date_trunc}. */
  static boolean matchesSpark(TruncTimestamp truncation, String unit) {
    Expression time = new BoundReference(0, DataTypes.TimestampType, false);
    Expression sparks = Trees.replace(truncation, part -> part instanceof Attribute ? time : null);
    BucketCursor ours = new BucketCursor(TimeBucket.parse(unit, truncation.zoneId()));
    ZoneRules rules = truncation.zoneId().getRules();
    return Stream.iterate(
            rules.nextTransition(FIRST),
            change -> change != null && change.getInstant().isBefore(LAST),
            change -> rules.nextTransition(change.getInstant()))
        .filter(ZoneOffsetTransition::isOverlap)
        // This is the instant at which the repeated local time ends.
        .map(change -> change.getInstant().minus(change.getDuration()))
        .map(instant -> TimeUnit.SECONDS.toMicros(instant.getEpochSecond()))
        .allMatch(at -> sparks.eval(new GenericInternalRow(new Object[] {at})).equals(ours.of(at)));
  }
}
