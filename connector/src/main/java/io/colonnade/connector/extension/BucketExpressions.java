package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.functions.TimeBucketFunction;
import io.colonnade.storage.exec.operator.TimeBucket;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownNullable;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Spells Spark's own time buckets with the catalog's function, which Spark can push down. */
final class BucketExpressions {
  /**
   * A grouping expression in other words.
   *
   * @param bucket forms the same groups
   * @param value has the same value, and uses the time only through the bucket
   */
  record Respelled(Expression bucket, Expression value) {}

  private BucketExpressions() {}

  static @Nullable Respelled respell(Expression expression) {
    Expression call = null;
    if (expression instanceof TruncTimestamp truncation
        && isTime(truncation.timestamp())
        && truncation.format() instanceof Literal literal
        && literal.value() instanceof UTF8String unit
        && TimeBucket.truncation(unit.toString(), truncation.zoneId()) != null
        && ClockChanges.leaveEqual(truncation, unit.toString())) {
      call = call(truncation.zoneId(), false, unit.toString(), truncation.timestamp());
    } else if (expression instanceof Cast cast
        && isTime(cast.child())
        && cast.dataType().equals(DataTypes.DateType)) {
      call = call(cast.zoneId(), true, "day", cast.child());
    }
    return call != null ? new Respelled(call, call) : window(expression);
  }

  /** A tumbling window, or one of its edges. The window of a window's start is that window. */
  private static @Nullable Respelled window(Expression expression) {
    List<Attribute> times = Trees.find(expression, Attribute.class).stream().distinct().toList();
    if (times.size() != 1 || !isTime(times.get(0))) {
      return null;
    }
    List<Expression> edges =
        expression instanceof CreateNamedStruct
            ? Trees.list(expression, 0, Expression.class).stream()
                .filter(part -> !(part instanceof Literal))
                .toList()
            : List.of(expression);
    TimeBucket bucket = edge(edges.get(0));
    if (bucket == null || !edges.stream().allMatch(edge -> bucket.equals(edge(edge)))) {
      return null;
    }
    Expression call = call(ZoneOffset.UTC, false, bucket.toString(), times.get(0));
    return new Respelled(call, withTime(expression, call));
  }

  /** Only Spark's windows use this conversion, around {@code t - (t - offset) % width}. */
  private static @Nullable TimeBucket edge(Expression expression) {
    Expression edge = expression instanceof KnownNullable nullable ? nullable.child() : expression;
    List<Remainder> remainders = Trees.find(edge, Remainder.class);
    if (!(edge instanceof PreciseTimestampConversion conversion)
        || !edge.dataType().equals(DataTypes.TimestampType)
        || remainders.isEmpty()
        || !(remainders.get(0).right() instanceof Literal literal
            && literal.value() instanceof Long width)
        || !Trees.find(conversion.child(), PreciseTimestampConversion.class).stream()
            .allMatch(inner -> isTime(inner.child()))) {
      return null;
    }
    Object atEpoch = withTime(edge, new Literal(0L, DataTypes.TimestampType)).eval(null);
    return new TimeBucket.Fixed(width, Math.floorMod((Long) atEpoch, width));
  }

  private static Expression withTime(Expression expression, Expression time) {
    return Trees.replace(expression, part -> part instanceof Attribute ? time : null);
  }

  private static boolean isTime(Expression expression) {
    return expression instanceof Attribute && expression.dataType().equals(DataTypes.TimestampType);
  }

  private static Expression call(ZoneId zone, boolean date, String width, Expression time) {
    Literal text = new Literal(UTF8String.fromString(width), DataTypes.StringType);
    return Trees.create(
        ApplyFunctionExpression.class,
        new TimeBucketFunction(zone, date),
        Trees.sequence(List.of(text, time)));
  }
}
