package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.BucketExpressions.Rewritten;
import io.colonnade.connector.extension.series.SeriesAggregateExec;
import io.colonnade.connector.extension.series.SeriesExec;
import io.colonnade.connector.extension.series.SeriesWindowExec;
import io.colonnade.connector.extension.series.SeriesWindowExec.Direction;
import io.colonnade.connector.read.SeriesColumns.Trend;
import io.colonnade.storage.exec.operator.TimeBucket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * A window or an aggregate that can take its input as it comes.
 *
 * @param output what is then known of its rows
 */
record SeriesStep(SeriesFacts output, Supplier<SparkPlan> planner) {
  static @Nullable SeriesStep of(LogicalPlan plan) {
    if (plan instanceof Window window) {
      return of(window);
    }
    return plan instanceof Aggregate aggregate ? of(aggregate) : null;
  }

  private static @Nullable SeriesStep of(Window window) {
    // This limit only spares Spark's sort some rows. The filter that it came from is still there.
    LogicalPlan child =
        window.child() instanceof WindowGroupLimit limit ? limit.child() : window.child();
    SeriesFacts input = SeriesFacts.of(child);
    List<Expression> groups = Trees.list(window, 1, Expression.class);
    List<SortOrder> order = Trees.list(window, 2, SortOrder.class);
    List<Attribute> boundaries = input == null ? null : input.boundaries(groups);
    if (input == null || boundaries == null || !SeriesExec.fits(window.schema())) {
      return null;
    }
    boolean forward = input.isSorted(groups, order, false);
    List<Expression> calls = new ArrayList<>();
    for (Expression column : Trees.list(window, 0, Expression.class)) {
      Expression call = SeriesWindowExec.prepare(column, order);
      if (call == null || !(forward || input.isSorted(groups, order, true))) {
        return null;
      }
      calls.add(call);
    }
    boolean onlyOffsets =
        calls.stream().allMatch(call -> function(call) instanceof FrameLessOffsetWindowFunction);
    Direction direction =
        forward ? Direction.FORWARD : onlyOffsets ? Direction.MIRRORED : Direction.BACKWARD;

    boolean wholePartitions =
        boundaries.stream()
            .map(input::trend)
            .allMatch(trend -> trend != null && trend.isConstant());
    Map<ExprId, Trend> trends = new HashMap<>(input.trends());
    if (direction == Direction.BACKWARD && wholePartitions) {
      trends.replaceAll((column, trend) -> trend.reversed());
    } else if (direction == Direction.BACKWARD) {
      Set<ExprId> unmoved = boundaries.stream().map(Attribute::exprId).collect(Collectors.toSet());
      trends.entrySet().removeIf(e -> !e.getValue().isConstant() && !unmoved.contains(e.getKey()));
    }
    for (Expression call : wholePartitions ? calls : List.<Expression>of()) {
      Trend trend = trend((Alias) call, input);
      if (trend != null) {
        trends.put(((Alias) call).exprId(), trend);
      }
    }
    return new SeriesStep(
        input.with(trends),
        () ->
            new SeriesWindowExec(
                new PlanLater(child),
                Trees.sequence(calls),
                Trees.sequence(boundaries),
                Trees.sequence(order),
                direction));
  }

  private static Expression function(Expression call) {
    return ((WindowExpression) ((Alias) call).child()).windowFunction();
  }

  /** A running count never falls, which is how a query numbers runs of rows. */
  private static @Nullable Trend trend(Alias call, SeriesFacts input) {
    Expression function = function(call);
    if (function instanceof FrameLessOffsetWindowFunction
        || !(((WindowExpression) call.child()).windowSpec().frameSpecification()
                instanceof SpecifiedWindowFrame frame
            && frame.lower() instanceof UnboundedPreceding$)) {
      return null;
    } else if (frame.upper() instanceof UnboundedFollowing$) {
      return Trend.CONSTANT;
    }
    Expression called =
        function instanceof AggregateExpression aggregate
            ? aggregate.aggregateFunction()
            : function;
    boolean rises =
        called instanceof Count
            || called instanceof RowNumber
            || called instanceof Rank
            || called instanceof DenseRank
            || (called instanceof Sum sum && input.isCounter(sum.child()));
    return rises ? Trend.RISING : null;
  }

  private static @Nullable SeriesStep of(Aggregate aggregate) {
    SeriesFacts input = SeriesFacts.of(aggregate.child());
    List<Expression> groups = Trees.list(aggregate, 0, Expression.class);
    List<Attribute> boundaries = input == null ? null : input.boundaries(groups);
    // Without groups there is a row even for no input, and just one for all tasks.
    if (input == null
        || boundaries == null
        || groups.isEmpty()
        || !SeriesExec.fits(aggregate.schema())
        || !SeriesExec.fits(aggregate.child().schema())) {
      return null;
    }
    scala.Product parts = PhysicalAggregation.unapply(aggregate).get();
    List<NamedExpression> results = Trees.list(parts.productElement(2), NamedExpression.class);
    Map<ExprId, Trend> trends = new HashMap<>(input.trends());
    List<Alias> calls = new ArrayList<>();
    for (var asked : Trees.list(parts.productElement(1), AggregateExpression.class)) {
      Alias call = SeriesAggregateExec.prepare(asked);
      if (call == null) {
        return null;
      }
      calls.add(call);
      Expression function = asked.aggregateFunction();
      Trend trend =
          (function instanceof Min || function instanceof Max) && asked.filter().isEmpty()
              ? input.trend((Expression) function.productElement(0))
              : null;
      if (trend != null && trend.position() == 0) {
        trends.put(call.exprId(), trend.derived());
      }
    }
    return new SeriesStep(
        input.with(trends).project(results),
        () ->
            Trees.create(
                ProjectExec.class,
                Trees.sequence(results),
                aggregate(aggregate.child(), groups, calls, boundaries)));
  }

  /**
   * Where a projection computes a time bucket to group by, the operator watches the time itself,
   * which costs two comparisons a row.
   */
  private static SparkPlan aggregate(
      LogicalPlan child, List<Expression> groups, List<Alias> calls, List<Attribute> boundaries) {
    List<Attribute> watched = new ArrayList<>(boundaries);
    Map<Integer, TimeBucket> buckets = new HashMap<>();
    LogicalPlan input = child;
    if (child instanceof Project project) {
      List<Expression> columns = Trees.list(project, 0, Expression.class);
      for (Expression column : List.copyOf(columns)) {
        int index =
            column instanceof Alias alias
                ? boundaries.stream().map(Attribute::exprId).toList().indexOf(alias.exprId())
                : -1;
        Rewritten bucket = index < 0 ? null : BucketExpressions.rewrite(((Alias) column).child());
        if (bucket != null) {
          watched.set(index, bucket.time());
          buckets.put(index, bucket.width());
          if (columns.stream().noneMatch(bucket.time()::semanticEquals)) {
            columns.add(bucket.time());
          }
        }
      }
      input = buckets.isEmpty() ? child : Trees.copy(project, Trees.sequence(columns));
    }
    return new SeriesAggregateExec(
        new PlanLater(input),
        Trees.sequence(groups),
        Trees.sequence(calls),
        Trees.sequence(watched),
        buckets);
  }
}
