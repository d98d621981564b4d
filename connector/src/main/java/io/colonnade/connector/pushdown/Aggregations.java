package io.colonnade.connector.pushdown;

import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.connector.functions.TimeBucketFunction;
import io.colonnade.storage.exec.operator.Aggregation;
import io.colonnade.storage.exec.operator.Aggregation.Aggregate;
import io.colonnade.storage.exec.operator.Aggregation.Function;
import io.colonnade.storage.exec.operator.Aggregation.Group;
import io.colonnade.storage.exec.operator.TimeBucket;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.UserDefinedScalarFunc;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Avg;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.connector.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/**
 * Translates aggregates that are grouped by key columns and time buckets. Other groups do not lie
 * in consecutive rows, so the reader would be no faster than Spark. A cast to a date is declined as
 * well: it arrives without its time zone, which in a view need not be the session's.
 */
public final class Aggregations {
  private Aggregations() {}

  /** The aggregation as a partial one, or null if any part has no exact translation. */
  public static @Nullable Aggregation of(
      org.apache.spark.sql.connector.expressions.aggregate.Aggregation aggregation, Fields fields) {
    List<Group> groups = new ArrayList<>();
    for (Expression expression : aggregation.groupByExpressions()) {
      Group group = group(expression, fields);
      if (group == null) {
        return null;
      }
      groups.add(group);
    }
    List<Aggregate> aggregates = new ArrayList<>();
    for (AggregateFunc function : aggregation.aggregateExpressions()) {
      Aggregate aggregate = aggregate(function, fields);
      if (aggregate == null) {
        return null;
      }
      aggregates.add(aggregate);
    }
    return new Aggregation(groups, aggregates, false, Aggregation.Overflow.DEFER);
  }

  private static @Nullable Group group(Expression expression, Fields fields) {
    if (expression instanceof UserDefinedScalarFunc call && call.children().length == 2) {
      TimeBucket bucket = TimeBucketFunction.bucketOf(call);
      Field time = fields.find(call.children()[1]);
      return bucket != null
              && time != null
              && SparkTypes.toSpark(time).equals(DataTypes.TimestampType)
          ? new Group(time, bucket)
          : null;
    }
    Field field = fields.findScalar(expression);
    if (field == null
        || !(field.isPerPartition()
            || (field instanceof Field.Value value && value.column().isPrimaryKey()))) {
      return null;
    }
    DataType type = SparkTypes.toSpark(field);
    return type instanceof DecimalType
            || type.equals(DataTypes.FloatType)
            || type.equals(DataTypes.DoubleType)
        ? null
        : new Group(field, null);
  }

  private static @Nullable Aggregate aggregate(AggregateFunc function, Fields fields) {
    if (function instanceof CountStar) {
      return new Aggregate(Function.COUNT, null);
    } else if (function instanceof Count count && !count.isDistinct()) {
      return of(Function.COUNT, fields.find(count.column()));
    } else if (function instanceof Min min) {
      return of(Function.MIN, fields.findScalar(min.column()));
    } else if (function instanceof Max max) {
      return of(Function.MAX, fields.findScalar(max.column()));
    } else if (function instanceof Sum sum && !sum.isDistinct()) {
      return of(Function.SUM, number(sum.column(), fields));
    } else if (function instanceof Avg avg && !avg.isDistinct()) {
      return of(Function.AVG, number(avg.column(), fields));
    }
    return null;
  }

  private static @Nullable Aggregate of(Function function, @Nullable Field field) {
    return field == null ? null : new Aggregate(function, field);
  }

  /** Decimals stay with Spark, whose rules for their precision differ among its versions. */
  private static @Nullable Field number(Expression expression, Fields fields) {
    Field field = fields.find(expression);
    DataType type = field == null ? null : SparkTypes.toSpark(field);
    return type instanceof NumericType && !(type instanceof DecimalType) ? field : null;
  }
}
