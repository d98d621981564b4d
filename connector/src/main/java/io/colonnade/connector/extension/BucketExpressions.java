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

/** Rewrites Spark's time groupings as calls of {@code time_bucket}, which Spark can push down. */
final class BucketExpressions {
  /**
   * The replacement for a grouping expression.
   *
   * @param bucket a call that forms the same groups
   * @param value computes the original expression's value from that call
   * @param time the column that is divided into buckets of the width
   */
  record Rewritten(Expression bucket, Expression value, Attribute time, TimeBucket width) {}

  private BucketExpressions() {}

  static @Nullable Rewritten rewrite(Expression expression) {
    if (expression instanceof TruncTimestamp truncation
        && isTime(truncation.timestamp())
        && truncation.format() instanceof Literal literal
        && literal.value() instanceof UTF8String unit
        && TimeBucket.truncation(unit.toString(), truncation.zoneId()) != null
        && ClockChanges.matchesSpark(truncation, unit.toString())) {
      Expression call = call(truncation.zoneId(), false, unit.toString(), truncation.timestamp());
      TimeBucket width = TimeBucket.parse(unit.toString(), truncation.zoneId());
      return new Rewritten(call, call, (Attribute) truncation.timestamp(), width);
    } else if (expression instanceof Cast cast
        && isTime(cast.child())
        && cast.dataType().equals(DataTypes.DateType)) {
      Expression call = call(cast.zoneId(), true, "day", cast.child());
      return new Rewritten(
          call, call, (Attribute) cast.child(), new TimeBucket.LocalDay(cast.zoneId()));
    }
    return window(expression);
  }

  /**
   * Rewrites a tumbling window, or its start or end. The start of a window lies in that window, so
   * the original expression gives the same value for the bucket as for the time.
   */
  private static @Nullable Rewritten window(Expression expression) {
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
    return new Rewritten(call, withTime(expression, call), times.get(0), bucket);
  }

  /**
   * The buckets of a window's start or end. Spark computes those as {@code t - (t - offset) %
   * width} inside a {@code PreciseTimestampConversion}, which nothing else uses.
   */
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
