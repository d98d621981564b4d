package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.BucketExpressions.Respelled;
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
 * Pushes down the aggregates that Spark alone would not, or only in part: those grouped by its own
 * time buckets, and sums of longs. The rewritten plan is used only if the scan takes it, since the
 * catalog's function is slower than Spark's generated code.
 */
final class AggregatePushdown {
  /** The projection under the aggregate, which computes the grouping expressions. */
  private final Map<ExprId, Alias> aliases = new HashMap<>();

  private final Map<ExprId, Respelled> buckets = new HashMap<>();

  private AggregatePushdown() {}

  static @Nullable LogicalPlan of(Aggregate aggregate) {
    Relation relation = Relation.under(aggregate.child());
    if (relation == null) {
      return null;
    }
    LogicalPlan respelled = new AggregatePushdown().respell(aggregate);
    Overflow overflow = overflow(aggregate);
    if (respelled == null && overflow == Overflow.DEFER) {
      return null;
    }
    LogicalPlan pushed =
        relation.pushDown(respelled == null ? aggregate : respelled, new Hint.Sums(overflow));
    return Relation.scanOf(pushed).isAggregated() ? pushed : null;
  }

  /** The aggregate with its projection folded in and its buckets respelled; null if it has none. */
  private @Nullable LogicalPlan respell(Aggregate aggregate) {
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
      Respelled bucket = alias == null ? null : BucketExpressions.respell(alias.child());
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
          Respelled bucket = alias == null ? null : buckets.get(alias.exprId());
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
