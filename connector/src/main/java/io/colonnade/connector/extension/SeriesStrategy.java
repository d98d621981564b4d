package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Optimizations;
import io.colonnade.connector.catalyst.PlanNode;
import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.series.ExactPercentile;
import io.colonnade.connector.extension.series.SeriesAggregateExec;
import io.colonnade.connector.extension.series.SeriesWindowExec;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/** Plans windows and aggregates that can use the order in which a scan gives its rows. */
public final class SeriesStrategy extends SparkStrategy {
  private static final boolean NODES_ARE_COMPLETE =
      PlanNode.areComplete(
          SeriesWindowExec.class, SeriesAggregateExec.class, ExactPercentile.class);

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return Trees.sequence(Optimizations.attempt(() -> plan(plan), List.of()));
  }

  private static List<SparkPlan> plan(LogicalPlan plan) {
    SeriesStep step = SeriesStep.of(plan);
    if (step == null) {
      return List.of();
    } else if (!NODES_ARE_COMPLETE) {
      throw new LinkageError("This version of Spark asks more of a plan's nodes");
    }
    return List.of(step.planner().get());
  }
}
