package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.storage.exec.operator.BucketCursor;
import io.colonnade.storage.exec.operator.TimeBucket;
import java.time.zone.ZoneOffsetTransition;
import java.util.concurrent.TimeUnit;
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
  private ClockChanges() {}

  /** Whether the reader's time bucket gives the same results as this {@code date_trunc}. */
  static boolean matchesSpark(TruncTimestamp truncation, String unit) {
    Expression time = new BoundReference(0, DataTypes.TimestampType, false);
    Expression sparks = Trees.replace(truncation, part -> part instanceof Attribute ? time : null);
    BucketCursor ours = new BucketCursor(TimeBucket.parse(unit, truncation.zoneId()));
    return TimeBucket.clockChanges(truncation.zoneId())
        .filter(ZoneOffsetTransition::isOverlap)
        // This is the instant at which the repeated local time ends.
        .map(change -> change.getInstant().minus(change.getDuration()))
        .map(instant -> TimeUnit.SECONDS.toMicros(instant.getEpochSecond()))
        .allMatch(at -> sparks.eval(new GenericInternalRow(new Object[] {at})).equals(ours.of(at)));
  }
}
