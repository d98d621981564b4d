package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.catalyst.WholeGroups;
import io.colonnade.connector.read.Hint;
import io.colonnade.connector.read.Hint.Use;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Tells each scan whether the operators above it benefit from buckets and key order. Buckets are of
 * unequal size and key order costs seeks, so a scan that only feeds a write or a shuffle is faster
 * without them.
 */
final class ScanUses {
  /** The joined tables that are too large to broadcast, each with the size of the largest. */
  private final Map<LogicalPlan, Long> joinedBytes = new HashMap<>();

  private final Hint.Scope scope;

  ScanUses(LogicalPlan root) {
    scope = new Hint.Scope(root instanceof Subquery subquery && subquery.correlated());
  }

  /** The table's node, with hints on how the query uses it. */
  LogicalPlan hint(Relation relation, Use use) {
    long bytes = joinedBytes.getOrDefault(relation.node(), 0L);
    return relation.hinted(scope, new Use(use.grouped(), use.wholePartitions(), bytes));
  }

  static boolean isWrite(LogicalPlan plan) {
    return plan instanceof V2WriteCommand || plan instanceof DataWritingCommand;
  }

  private void shareBuckets(List<Relation> joined) {
    Map<LogicalPlan, Long> large = new HashMap<>();
    for (Relation relation : joined.size() > 1 ? joined : List.<Relation>of()) {
      long bytes = joinedBytes.containsKey(relation.node()) ? -1 : relation.builder().tableBytes();
      if (bytes > Math.max(0, SQLConf.get().autoBroadcastJoinThreshold())) {
        large.put(relation.node(), bytes);
      }
    }
    long largest = large.values().stream().reduce(0L, Math::max);
    large.keySet().forEach(node -> joinedBytes.put(node, largest));
  }

  /** How a node uses its children, given how it is used itself. Call this on parents first. */
  Use below(LogicalPlan plan, Use use) {
    if (plan instanceof Join) {
      shareBuckets(Relation.in(plan));
    }
    // Spark turns a subquery into a join later on.
    if ((plan instanceof Project || plan instanceof Filter) && !hasSubquery(plan)) {
      return use;
    } else if (hasWindow(plan) && SeriesStep.of(plan) != null) {
      // These operators need whole partitions, but neither buckets nor sorted keys.
      return new Use(use.grouped(), true, 0);
    } else if (plan instanceof Window || plan instanceof WholeGroups) {
      return Use.WINDOW;
    }
    boolean ignoresLayout =
        isWrite(plan)
            || (plan instanceof RepartitionOperation repartition && repartition.shuffle())
            || (plan instanceof Sort sort && sort.global())
            || (plan instanceof Aggregate aggregate && !mayGroupByKey(aggregate));
    return ignoresLayout ? Use.ROWS : Use.UNKNOWN;
  }

  private static boolean hasWindow(LogicalPlan plan) {
    return plan instanceof Window
        || (plan instanceof Aggregate aggregate && hasWindow(Trees.source(aggregate.child())));
  }

  private static boolean hasSubquery(LogicalPlan plan) {
    List<Expression> expressions =
        plan instanceof Filter filter
            ? List.of(filter.condition())
            : Trees.list(plan, 0, Expression.class);
    return expressions.stream().anyMatch(SubqueryExpression::hasSubquery);
  }

  private static boolean mayGroupByKey(Aggregate aggregate) {
    Relation relation = Relation.under(aggregate.child());
    return relation == null
        || Trees.list(aggregate, 0, Expression.class).stream().anyMatch(relation::isKey)
        || hasDistinctKey(aggregate, relation);
  }

  /** Spark computes a DISTINCT function by first grouping on its arguments. */
  private static boolean hasDistinctKey(Aggregate aggregate, Relation relation) {
    return Trees.list(aggregate, 1, Expression.class).stream()
        .flatMap(result -> Trees.find(result, AggregateExpression.class).stream())
        .filter(AggregateExpression::isDistinct)
        .flatMap(call -> Trees.find(call, Expression.class).stream())
        .anyMatch(relation::isKey);
  }
}
