package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.BucketExpressions.Rewritten;
import io.colonnade.connector.read.Hint;
import io.colonnade.storage.exec.operator.Aggregation.Overflow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Pushes down two kinds of aggregate that Spark alone would push only in part or not at all: those
 * grouped by {@code date_trunc}, {@code to_date} or {@code window}, and sums of longs. The
 * rewritten plan is used only if the scan takes it, since {@code time_bucket} is slower in Spark
 * than the original expressions.
 */
final class AggregatePushdown {
  /** The projection under the aggregate, which computes the grouping expressions. */
  private final Map<ExprId, Alias> aliases = new HashMap<>();

  private final Map<ExprId, Rewritten> buckets = new HashMap<>();

  private AggregatePushdown() {}

  static @Nullable LogicalPlan of(Aggregate aggregate) {
    Relation relation = Relation.under(aggregate.child());
    if (relation == null) {
      return null;
    }
    LogicalPlan rewritten = new AggregatePushdown().rewrite(aggregate);
    Overflow overflow = overflow(aggregate);
    if (rewritten == null && overflow == Overflow.DEFER) {
      return null;
    }
    LogicalPlan pushed =
        relation.pushDown(rewritten == null ? aggregate : rewritten, new Hint.Sums(overflow));
    return Relation.scanOf(pushed).isAggregated() ? pushed : null;
  }

  /**
   * The aggregate with its projection inlined and its time groups rewritten as {@code time_bucket}.
   * Null if it has no such group.
   */
  private @Nullable LogicalPlan rewrite(Aggregate aggregate) {
    if (!(aggregate.child() instanceof Project project) || !project.deterministic()) {
      return null;
    }
    for (Expression column : Trees.list(project, 0, Expression.class)) {
      if (column instanceof Alias alias) {
        aliases.put(alias.exprId(), alias);
      }
    }
    List<Expression> groups = new ArrayList<>();
    for (Expression group : Trees.list(aggregate, 0, Expression.class)) {
      Alias alias = aliasOf(group);
      Rewritten bucket = alias == null ? null : BucketExpressions.rewrite(alias.child());
      if (alias != null && bucket != null) {
        buckets.put(alias.exprId(), bucket);
      }
      groups.add(bucket == null ? inline(group) : bucket.bucket());
    }
    List<Expression> results = new ArrayList<>();
    for (Expression result : Trees.list(aggregate, 1, Expression.class)) {
      Alias alias = aliasOf(result);
      results.add(
          alias == null ? inline(result) : Trees.mapChildren(alias, child -> inline(result)));
    }
    return buckets.isEmpty()
        ? null
        : Trees.copy(aggregate, Trees.sequence(groups), Trees.sequence(results), project.child());
  }

  private Expression inline(Expression expression) {
    return Trees.replace(
        expression,
        part -> {
          Alias alias = aliasOf(part);
          Rewritten bucket = alias == null ? null : buckets.get(alias.exprId());
          return bucket != null ? bucket.value() : alias == null ? null : alias.child();
        });
  }

  private @Nullable Alias aliasOf(Expression expression) {
    return expression instanceof Attribute attribute ? aliases.get(attribute.exprId()) : null;
  }

  /** What all sums of longs do on overflow, if there are any and they agree. */
  private static Overflow overflow(Aggregate aggregate) {
    List<Overflow> modes =
        Trees.list(aggregate, 1, Expression.class).stream()
            .flatMap(result -> Trees.find(result, Sum.class).stream())
            .filter(sum -> sum.child().dataType().equals(DataTypes.LongType))
            .map(AggregatePushdown::overflow)
            .distinct()
            .toList();
    return modes.size() == 1 ? modes.get(0) : Overflow.DEFER;
  }

  /** The second argument is the mode, which newer versions of Spark wrap in a context. */
  private static Overflow overflow(Sum sum) {
    String mode = String.valueOf(sum.productElement(1));
    return mode.contains("ANSI")
        ? Overflow.FAIL
        : mode.contains("LEGACY") ? Overflow.WRAP : Overflow.DEFER;
  }
}
