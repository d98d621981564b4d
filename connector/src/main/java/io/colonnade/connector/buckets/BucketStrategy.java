package io.colonnade.connector.buckets;

import io.colonnade.connector.buckets.BucketedScan.Buckets;
import io.colonnade.connector.catalyst.Optimizations;
import io.colonnade.connector.catalyst.Trees;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Plans bucketed scans and their joins as Spark would, and adds their partitioning. Spark's own
 * interface for reporting a partitioning depends on settings that affect every source in the
 * session, and before 4.2 it gives wrong rows with caches and broadcasts. Without this strategy a
 * query is still right, but shuffles more.
 */
public final class BucketStrategy extends SparkStrategy {
  /**
   * Whether the plan nodes implement every abstract method of the running Spark. This is checked
   * ahead, because Spark calls them later, when a failure can no longer be caught.
   */
  private static final boolean NODES_ARE_COMPLETE =
      Stream.of(TokenBucketsExec.class, TokenPartitioning.class)
          .flatMap(type -> Arrays.stream(type.getMethods()))
          .noneMatch(method -> Modifier.isAbstract(method.getModifiers()));

  /** Adds the strategy to a session that lacks the extensions. It plans no other source's scan. */
  public static void addTo(SparkSession session) {
    Optimizations.attempt(() -> addTo(session.sessionState().experimentalMethods()), false);
  }

  private static synchronized boolean addTo(ExperimentalMethods methods) {
    List<Object> strategies = Trees.list(Trees.call(methods, "extraStrategies"), Object.class);
    if (strategies.stream().anyMatch(BucketStrategy.class::isInstance)) {
      return false;
    }
    strategies.add(new BucketStrategy());
    Trees.call(methods, "extraStrategies_$eq", Trees.sequence(strategies));
    return true;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return Trees.sequence(Optimizations.attempt(() -> plan(plan), List.of()));
  }

  private static List<SparkPlan> plan(LogicalPlan plan) {
    if (plan instanceof Join join) {
      return BucketJoins.plan(join);
    } else if (plan instanceof LogicalRDD checkpoint) {
      return withoutStaleLayout(checkpoint);
    } else if (!isBucketed(Trees.source(plan))) {
      return List.of();
    } else if (!NODES_ARE_COMPLETE) {
      throw new LinkageError("This version of Spark asks more of a plan's nodes");
    }
    return candidates(Trees.create(DataSourceV2Strategy.class, SparkSession.active()), plan)
        .stream()
        .map(planned -> Trees.replace(planned, BucketStrategy::withBuckets))
        .toList();
  }

  /**
   * Drops a checkpoint's partitioning and order if they refer to columns that it does not have. A
   * self join gives one side new attributes, but Spark does not update those in its partitioning if
   * they are qualified by the table's name. They would then describe the other side.
   */
  private static List<SparkPlan> withoutStaleLayout(LogicalRDD checkpoint) {
    if (!(checkpoint.outputPartitioning() instanceof TokenPartitioning buckets)) {
      return List.of();
    }
    List<Expression> layout =
        Trees.list(Trees.call(checkpoint, "outputOrdering"), Expression.class);
    layout.add(buckets);
    if (layout.stream().allMatch(part -> part.references().subsetOf(checkpoint.outputSet()))) {
      return List.of();
    }
    LogicalPlan unordered =
        Trees.copy(
            checkpoint,
            checkpoint.productElement(0),
            checkpoint.rdd(),
            new UnknownPartitioning(buckets.numPartitions()),
            Trees.sequence(List.of()));
    return List.of(new PlanLater(unordered));
  }

  static boolean isBucketed(LogicalPlan leaf) {
    return leaf instanceof DataSourceV2ScanRelation relation
        && relation.scan() instanceof BucketedScan scan
        && scan.buckets() != null;
  }

  /** What one of Spark's strategies makes of a plan. */
  static List<SparkPlan> candidates(Object strategy, LogicalPlan plan) {
    return Trees.list(Trees.call(strategy, "apply", plan), SparkPlan.class);
  }

  private static @Nullable SparkPlan withBuckets(SparkPlan node) {
    if (!(node instanceof BatchScanExec exec && exec.scan() instanceof BucketedScan scan)) {
      return null;
    }
    Buckets buckets = scan.buckets();
    int column =
        Trees.output(node).stream().map(Attribute::name).toList().indexOf(scan.bucketColumn());
    return buckets == null || column < 0 ? null : new TokenBucketsExec(node, buckets, column);
  }
}
