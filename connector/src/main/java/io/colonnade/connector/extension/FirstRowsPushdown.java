package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.pushdown.Limits;
import io.colonnade.connector.read.Hint;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.MinBy;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.jspecify.annotations.Nullable;

/** Recognises queries for the first or latest rows of each partition, so that the scan can seek. */
final class FirstRowsPushdown {
  private FirstRowsPushdown() {}

  /**
   * Handles an aggregate of {@code max_by}, {@code min_by}, {@code first} or functions of DISTINCT
   * keys, alone or together with {@code max} and {@code min}.
   */
  static @Nullable LogicalPlan of(Aggregate aggregate) {
    Relation relation = Relation.under(aggregate.child());
    if (relation == null) {
      return null;
    }
    List<Expression> groups = Trees.list(aggregate, 0, Expression.class);
    List<List<SortOrder>> orders = new ArrayList<>();
    boolean picksRow = false;
    for (Expression result : Trees.list(aggregate, 1, Expression.class)) {
      for (AggregateExpression call : Trees.find(result, AggregateExpression.class)) {
        AggregateFunction function = call.aggregateFunction();
        boolean by = function instanceof MaxBy || function instanceof MinBy;
        if (call.filter().isDefined() || !call.deterministic()) {
          return null;
        } else if (by || function instanceof Max || function instanceof Min) {
          String column = relation.column((Expression) function.productElement(by ? 1 : 0));
          if (column == null) {
            return null;
          }
          boolean max = function instanceof MaxBy || function instanceof Max;
          orders.add(List.of(Limits.sort(column, max, false)));
        } else if (function instanceof First first && !first.ignoreNulls()) {
          orders.add(List.of());
        } else if (call.isDistinct()) {
          // Any one row of each distinct value will do.
          groups.addAll(Trees.find(function, Attribute.class));
          orders.add(List.of());
        } else {
          return null;
        }
        picksRow |= !(function instanceof Max || function instanceof Min);
      }
    }
    List<String> columns = relation.columns(groups);
    LogicalPlan child =
        picksRow && columns != null
            ? seek(relation, aggregate.child(), new Hint.FirstRows(columns, orders, 1, false))
            : null;
    return child == null ? null : Trees.mapChildren(aggregate, old -> child);
  }

  /** Handles an upper bound on {@code row_number()}, {@code rank()} or {@code dense_rank()}. */
  static @Nullable LogicalPlan of(Filter filter) {
    if (!(filter.child() instanceof Window window)) {
      return null;
    }
    Relation relation = Relation.under(window.child());
    List<Expression> computed = Trees.list(window, 0, Expression.class);
    if (relation == null
        || computed.size() != 1
        || !(computed.get(0) instanceof Alias number
            && number.child() instanceof WindowExpression call
            && isCount(call.windowFunction()))) {
      return null;
    }
    List<SortOrder> order = relation.order(window);
    int rows = highest(number, filter.condition());
    List<String> groups = relation.columns(Trees.list(window, 1, Expression.class));
    if (rows <= 0 || order == null || groups == null) {
      return null;
    }
    boolean withTies = !(call.windowFunction() instanceof RowNumber);
    LogicalPlan child =
        seek(relation, window.child(), new Hint.FirstRows(groups, List.of(order), rows, withTies));
    return child == null
        ? null
        : Trees.mapChildren(filter, old -> Trees.mapChildren(window, input -> child));
  }

  private static boolean isCount(Expression function) {
    return function instanceof RowNumber
        || function instanceof Rank
        || function instanceof DenseRank;
  }

  /** The condition's upper bound on the row number, or zero if it has none. */
  private static int highest(Alias number, Expression condition) {
    for (Expression conjunct : Trees.conjuncts(condition)) {
      if ((conjunct instanceof EqualTo
              || conjunct instanceof LessThan
              || conjunct instanceof LessThanOrEqual)
          && ((BinaryComparison) conjunct).left() instanceof Attribute attribute
          && attribute.exprId().equals(number.exprId())
          && ((BinaryComparison) conjunct).right() instanceof Literal literal
          && literal.value() instanceof Integer bound) {
        return bound;
      }
    }
    return 0;
  }

  /** The input as a scan of only the hinted rows, or null if a filter would remain above it. */
  private static @Nullable LogicalPlan seek(Relation relation, LogicalPlan input, Hint hint) {
    LogicalPlan pushed = relation.pushDown(input, hint);
    return Trees.find(pushed, Filter.class).isEmpty() && Relation.scanOf(pushed).readsEndsOnly()
        ? pushed
        : null;
  }
}
