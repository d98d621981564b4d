package io.colonnade.connector.buckets;

import io.colonnade.connector.catalyst.Trees;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastDistribution;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanner;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.joins.ShuffledJoin;

/** Joins two inputs that have the same buckets task by task, without a shuffle. */
final class BucketJoins {
  private BucketJoins() {}

  /** Plans the join that Spark would choose, or returns nothing if buckets cannot help it. */
  static List<SparkPlan> plan(Join join) {
    if (join.isStreaming() || !hasBuckets(join.left()) || !hasBuckets(join.right())) {
      return List.of();
    }
    SparkPlanner planner = SparkSession.active().sessionState().planner();
    List<SparkPlan> chosen = BucketStrategy.candidates(Trees.call(planner, "JoinSelection"), join);
    if (chosen.isEmpty() || !(chosen.get(0) instanceof ShuffledJoin)) {
      return List.of();
    }
    // The planned sides are kept even if their buckets differ, so that nested joins are planned
    // only once.
    SparkPlan planned =
        Trees.mapChildren(chosen.get(0), side -> planner.plan(((PlanLater) side).plan()).next());
    return List.of(linesUp(planned) ? withoutShuffle(planned) : planned);
  }

  private static boolean hasBuckets(LogicalPlan side) {
    return Trees.find(side, LogicalPlan.class).stream()
        .anyMatch(
            node ->
                BucketStrategy.isBucketed(node)
                    || (node instanceof LogicalRDD checkpoint
                        && !ours(checkpoint.outputPartitioning()).isEmpty())
                    || (node instanceof InMemoryRelation cache
                        && !ours(cache.cachedPlan().outputPartitioning()).isEmpty()));
  }

  private static boolean linesUp(SparkPlan join) {
    List<SparkPlan> sides = children(join);
    if (!sides.stream().allMatch(BucketJoins::needsNoShuffle)) {
      return false;
    }
    List<Expression> leftKeys = Trees.list(Trees.call(join, "leftKeys"), Expression.class);
    List<Expression> rightKeys = Trees.list(Trees.call(join, "rightKeys"), Expression.class);
    List<TokenPartitioning> rights = ours(sides.get(1).outputPartitioning());
    return ours(sides.get(0).outputPartitioning()).stream()
        .anyMatch(
            left -> rights.stream().anyMatch(right -> left.linesUp(leftKeys, right, rightKeys)));
  }

  /**
   * Whether Spark will add no shuffle inside a plan. It adds them after this strategy has run, and
   * a shuffle would invalidate the buckets that the plan states now.
   */
  private static boolean needsNoShuffle(SparkPlan plan) {
    List<SparkPlan> children = children(plan);
    List<Distribution> required =
        Trees.list(Trees.call(plan, "requiredChildDistribution"), Distribution.class);
    if (required.stream().filter(ClusteredDistribution.class::isInstance).count() > 1) {
      return false;
    }
    for (int i = 0; i < children.size(); i++) {
      SparkPlan child = children.get(i);
      if (!(required.get(i) instanceof BroadcastDistribution)
          && !(needsNoShuffle(child) && child.outputPartitioning().satisfies(required.get(i)))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Sets {@code isSkewJoin}, which is Spark's only way to say that a join's sides are already
   * paired task by task. It is the first boolean argument of each kind of join.
   */
  private static SparkPlan withoutShuffle(SparkPlan join) {
    Object[] arguments = new Object[join.productArity()];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = join.productElement(i);
      if (arguments[i] instanceof Boolean) {
        arguments[i] = true;
        SparkPlan flagged = Trees.copy(join, Arrays.copyOf(arguments, i + 1));
        return ((ShuffledJoin) flagged).isSkewJoin() ? flagged : join;
      }
    }
    return join;
  }

  /** The token partitionings within a partitioning. A join's output has one for each side's key. */
  private static List<TokenPartitioning> ours(Partitioning partitioning) {
    return partitioning instanceof Expression choices
        ? Trees.find(choices, TokenPartitioning.class)
        : List.of();
  }

  private static List<SparkPlan> children(SparkPlan plan) {
    return Trees.list(Trees.call(plan, "children"), SparkPlan.class);
  }
}
