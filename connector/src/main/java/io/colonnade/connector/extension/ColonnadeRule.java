package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Optimizations;
import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.read.Hint.Use;
import java.util.Objects;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.jspecify.annotations.Nullable;

/** The extensions' optimizer rule. It runs once, just before Spark pushes work down to scans. */
public final class ColonnadeRule extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return Optimizations.attempt(() -> optimize(plan), plan);
  }

  private static LogicalPlan optimize(LogicalPlan plan) {
    // The query's result may be cached and grouped later, so its use counts as unknown.
    return Relation.in(plan).isEmpty()
        ? plan
        : rewrite(pruneJoins(plan), Use.UNKNOWN, new ScanUses(plan));
  }

  private static LogicalPlan pruneJoins(LogicalPlan plan) {
    LogicalPlan pruned = Trees.mapChildren(plan, ColonnadeRule::pruneJoins);
    if (pruned instanceof Join join) {
      return JoinPruning.prune(join);
    }
    return pruned instanceof Filter filter ? JoinPruning.prune(filter) : pruned;
  }

  /** Passes each scan's use down the plan, and pushes operators into scans on the way back up. */
  private static LogicalPlan rewrite(LogicalPlan plan, Use use, ScanUses uses) {
    Relation relation = Relation.of(plan);
    if (relation != null) {
      return uses.hint(relation, use);
    } else if (plan instanceof Command && !ScanUses.isWrite(plan)) {
      // The table under a command such as DELETE is its target, and is not scanned.
      return plan;
    }
    Use below = uses.below(plan, use);
    LogicalPlan hinted = Trees.mapChildren(plan, child -> rewrite(child, below, uses));
    return Objects.requireNonNullElse(push(hinted), hinted);
  }

  private static @Nullable LogicalPlan push(LogicalPlan plan) {
    if (plan instanceof Aggregate aggregate) {
      LogicalPlan pushed = AggregatePushdown.of(aggregate);
      return pushed != null ? pushed : FirstRowsPushdown.of(aggregate);
    }
    return plan instanceof Filter filter ? FirstRowsPushdown.of(filter) : null;
  }
}
