package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.BucketExpressions.Rewritten;
import io.colonnade.connector.read.ColonnadeScan;
import io.colonnade.connector.read.SeriesColumns;
import io.colonnade.connector.read.SeriesColumns.Role;
import io.colonnade.connector.read.SeriesColumns.Trend;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.TimestampToLongBase;
import org.apache.spark.sql.catalyst.expressions.ToTimestamp;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the rows of a plan that keeps a scan's partitions together and in order.
 *
 * @param keyColumns how many columns tell partitions apart
 * @param counters the columns that are null or between zero and the greatest int, so that their
 *     running sum never falls
 */
record SeriesFacts(int keyColumns, Map<ExprId, Trend> trends, Set<ExprId> counters) {
  /**
   * Null unless the plan is a scan under operators that keep its order. For a table that has no
   * scan yet, it is what a scan of whole partitions would give.
   */
  static @Nullable SeriesFacts of(LogicalPlan plan) {
    Relation relation = Relation.of(plan);
    if (relation != null) {
      List<String> names = Trees.output(plan).stream().map(Attribute::name).toList();
      return of(relation.builder().series(names), plan);
    } else if (plan instanceof DataSourceV2ScanRelation scanned) {
      return scanned.scan() instanceof ColonnadeScan scan ? of(scan.series(), plan) : null;
    } else if (plan instanceof Project project) {
      SeriesFacts input = of(project.child());
      return input == null ? null : input.project(Trees.list(project, 0, NamedExpression.class));
    } else if (plan instanceof Filter filter) {
      return of(filter.child());
    } else if (plan instanceof Generate generate) {
      return of(generate.child());
    }
    SeriesStep step = SeriesStep.of(plan);
    return step == null ? null : step.output();
  }

  private static @Nullable SeriesFacts of(@Nullable SeriesColumns columns, LogicalPlan scan) {
    if (columns == null) {
      return null;
    }
    List<Attribute> output = Trees.output(scan);
    Map<ExprId, Trend> trends = new HashMap<>();
    columns.trends().forEach((column, trend) -> trends.put(output.get(column).exprId(), trend));
    return new SeriesFacts(columns.keyColumns(), trends, Set.of());
  }

  SeriesFacts with(Map<ExprId, Trend> other) {
    return new SeriesFacts(keyColumns, other, counters);
  }

  SeriesFacts project(List<NamedExpression> columns) {
    SeriesFacts output = new SeriesFacts(keyColumns, new HashMap<>(), new HashSet<>());
    for (NamedExpression column : columns) {
      Expression value = column instanceof Alias alias ? alias.child() : (Expression) column;
      Trend trend = trend(value);
      if (trend != null) {
        output.trends.put(column.exprId(), trend);
      }
      if (isCounter(value)) {
        output.counters.add(column.exprId());
      }
    }
    return output;
  }

  /**
   * Those of some grouping columns that can change from row to row, or null unless the rows of each
   * group are adjacent. They are if the columns have the partition key and the rest move one way.
   */
  @Nullable List<Attribute> boundaries(List<Expression> groups) {
    List<Attribute> boundaries = new ArrayList<>();
    int equal = equalClustering(groups);
    for (Expression group : groups) {
      Trend trend = trend(group);
      if (!(group instanceof Attribute column)
          || trend == null
          || (!trend.isConstant() && trend.position() > equal)
          // Spark normalizes zeros and NaN in groups.
          || column.dataType().existsRecursively(SeriesFacts::isFloating)) {
        return null;
      } else if (trend.role() != Role.CONSTANT) {
        boundaries.add(column);
      }
    }
    return IntStream.range(0, keyColumns).allMatch(i -> has(groups, Role.KEY, i))
        ? boundaries
        : null;
  }

  /** Whether the rows of each group are in this order, or in its opposite if {@code reversed}. */
  boolean isSorted(List<Expression> groups, List<SortOrder> order, boolean reversed) {
    List<Expression> equal = new ArrayList<>(groups);
    for (SortOrder key : order) {
      Trend trend = key.child() instanceof Attribute ? trend(key.child()) : null;
      if (trend == null) {
        return false;
      } else if (!trend.isConstant()
          && equal.stream().noneMatch(key.child()::semanticEquals)
          && (trend.position() > equalClustering(equal)
              || key.isAscending() == (trend.descending() != reversed)
              || key.isAscending() != (key.nullOrdering() instanceof NullsFirst$))) {
        return false;
      }
      equal.add(key.child());
    }
    return true;
  }

  @Nullable Trend trend(Expression value) {
    if (value instanceof Attribute column) {
      return trends.get(column.exprId());
    } else if (value.deterministic()
        && !SubqueryExpression.hasSubquery(value)
        && Trees.find(value, Attribute.class).stream()
            .map(this::trend)
            .allMatch(input -> input != null && input.isConstant())) {
      return Trend.CONSTANT;
    }
    Expression argument = risesWith(value);
    Trend trend = argument == null ? null : trend(argument);
    return trend == null ? null : trend.derived();
  }

  boolean isCounter(Expression value) {
    if (value instanceof Literal literal) {
      return literal.value() == null
          || (literal.dataType() instanceof IntegralType
              && literal.value() instanceof Number number
              && number.longValue() >= 0
              && number.longValue() <= Integer.MAX_VALUE);
    } else if (value instanceof Cast cast) {
      return cast.child().dataType() instanceof BooleanType
          && cast.dataType() instanceof IntegralType;
    } else if (value instanceof If choice) {
      return isCounter(choice.trueValue()) && isCounter(choice.falseValue());
    } else if (value instanceof CaseWhen || value instanceof Coalesce) {
      // The conditions of a CASE are its boolean children.
      return value.dataType() instanceof IntegralType
          && Trees.list(Trees.call(value, "children"), Expression.class).stream()
              .allMatch(part -> part.dataType() instanceof BooleanType || isCounter(part));
    }
    return value instanceof Attribute column && counters.contains(column.exprId());
  }

  /** The argument of a function that never falls as the argument rises, and keeps nulls apart. */
  private static @Nullable Expression risesWith(Expression value) {
    if (value instanceof TimestampToLongBase units) {
      return units.child();
    } else if (value instanceof ToTimestamp seconds && value.dataType() instanceof LongType) {
      return seconds.left().dataType() instanceof TimestampType ? seconds.left() : null;
    } else if (value instanceof Cast cast && cast.dataType() instanceof LongType) {
      DataType from = cast.child().dataType();
      return from instanceof IntegralType || from instanceof TimestampType ? cast.child() : null;
    } else if (value instanceof IntegralDivide division
        && division.right() instanceof Literal literal
        && literal.dataType() instanceof LongType
        && literal.value() instanceof Long divisor
        && divisor > 0) {
      return division.left();
    }
    Rewritten bucket = BucketExpressions.rewrite(value);
    return bucket != null && bucket.width().isMonotonic() ? bucket.time() : null;
  }

  /** How many leading clustering columns are equal in rows for which these values are. */
  private int equalClustering(List<Expression> values) {
    int equal = 0;
    while (has(values, Role.CLUSTERING, equal)) {
      equal++;
    }
    return equal;
  }

  private boolean has(List<Expression> values, Role role, int position) {
    return values.stream()
        .map(this::trend)
        .anyMatch(trend -> trend != null && trend.role() == role && trend.position() == position);
  }

  private static Object isFloating(DataType type) {
    return type instanceof FloatType || type instanceof DoubleType;
  }
}
