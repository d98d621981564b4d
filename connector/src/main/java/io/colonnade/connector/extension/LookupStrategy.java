package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Optimizations;
import io.colonnade.connector.catalyst.PlanNode;
import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.options.ReadOptions.DirectJoin;
import io.colonnade.connector.read.ColonnadeScan;
import io.colonnade.storage.table.SizeEstimate;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanner;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** Plans a join as lookups if its list has few enough keys, and otherwise leaves it to Spark. */
public final class LookupStrategy extends SparkStrategy {
  private static final boolean NODES_ARE_COMPLETE =
      PlanNode.areComplete(LookupJoinExec.class, LookupScanExec.class);

  /** So few lookups cost little, however small the table is. */
  private static final int FEW_KEYS = 1_000;

  /** Dynamic pruning handles up to this many keys as quickly, though it does so on the driver. */
  private static final int MAX_PRUNING_KEYS = 10_000;

  /** The most keys for a table of unknown size. A node looks them up in under a minute. */
  private static final int MAX_BLIND_KEYS = 100_000;

  /** Spark gives a list of unknown size the largest size there is, scaled by any projection. */
  private static final double UNKNOWN_KEYS = 1e12;

  /** Scanning this many bytes costs about as much as scanning one more small partition. */
  private static final int PARTITION_BYTES = 1 << 10;

  private static final double TASK_BYTES = 64 << 20;
  private static final double TASK_KEYS = 250_000;

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return Trees.sequence(
        plan instanceof Join join ? Optimizations.attempt(() -> plan(join), List.of()) : List.of());
  }

  private static List<SparkPlan> plan(Join join) {
    return Stream.of(LookupJoin.of(join, true), LookupJoin.of(join, false))
        .filter(lookups -> lookups != null && NODES_ARE_COMPLETE)
        .sorted(Comparator.comparingDouble(lookups -> keys(lookups.list())))
        .limit(1)
        .map(lookups -> choose(join, lookups))
        .filter(Objects::nonNull)
        .toList();
  }

  private static @Nullable SparkPlan choose(Join join, LookupJoin lookups) {
    DirectJoin setting = lookups.table().options().directJoin();
    LogicalPlan list = lookups.list();
    if (setting != DirectJoin.AUTO) {
      return setting == DirectJoin.ON ? planned(lookups) : null;
    }
    // An adaptive plan adds hints of its own once it has counted the list.
    boolean counted = list.stats().isRuntime();
    if ((lookups.table().namesKeys() && !lookups.usesClustering())
        || (!counted && asksForShuffle(join))) {
      return null;
    }
    SparkPlanner planner = SparkSession.active().sessionState().planner();
    SparkPlan sparks =
        Trees.list(Trees.call(Trees.call(planner, "JoinSelection"), "apply", join), SparkPlan.class)
            .get(0);
    double keys = keys(list);
    if (sparks instanceof BroadcastHashJoinExec broadcast) {
      boolean tableIsSmall =
          (broadcast.buildSide() instanceof BuildRight$) == lookups.tableIsRight();
      return !tableIsSmall && beatsBroadcast(lookups, keys) ? planned(lookups) : null;
    }
    if (keys <= mostKeys(lookups, !sharesBuckets(lookups))
        || (list.isStreaming() && keys >= UNKNOWN_KEYS)) {
      return planned(lookups);
    }
    return SQLConf.get().adaptiveExecutionEnabled() && !counted && !list.isStreaming()
        ? untilCounted(lookups, planner.plan(list).next())
        : null;
  }

  /**
   * Spark's join with a broadcast list is faster for each row, keeps the scan's buckets and order,
   * and may pass the scan its keys. It passes each column's values apart, so that those of a
   * composite key multiply.
   */
  private static boolean beatsBroadcast(LookupJoin lookups, double keys) {
    boolean pruned =
        lookups.isPruned()
            && lookups.table().partitionKeyColumns() == 1
            && !lookups.usesClustering();
    if (keys >= UNKNOWN_KEYS) {
      return !pruned;
    }
    boolean manySmall = keys > MAX_PRUNING_KEYS && partitionBytes(lookups) < 4 * PARTITION_BYTES;
    // A pruned scan that is not told its table's size looks up any number of keys.
    boolean looksUpAnyway = pruned && lookups.table().snapshot().size().partitions() < 0;
    return (!pruned || manySmall)
        && (looksUpAnyway || keys <= mostKeys(lookups, !lookups.readsWholePartitions()));
  }

  /**
   * The longest list that is worth looking up.
   *
   * @param sparesRows whether lookups pay even if they reach every partition, since they read few
   *     of its rows or spare the table a shuffle
   */
  private static double mostKeys(LookupJoin lookups, boolean sparesRows) {
    SizeEstimate size = lookups.table().size();
    double ratio = lookups.table().options().directJoinRatio();
    double byBytes = (double) size.bytes() / PARTITION_BYTES;
    double byPartitions = (double) size.partitions() / lookups.table().lookupCost();
    if (size.partitions() < 0 && size.bytes() < 0) {
      return MAX_BLIND_KEYS;
    } else if (!sparesRows && size.partitions() >= 0) {
      return ratio * byPartitions;
    }
    return Math.max(FEW_KEYS, ratio * Math.max(byPartitions, byBytes));
  }

  private static SparkPlan planned(LookupJoin lookups) {
    LogicalPlan list = lookups.list();
    double keys = keys(list);
    double needed = 1;
    if (keys < UNKNOWN_KEYS && !list.isStreaming()) {
      double bytes =
          lookups.readsWholePartitions()
              ? Math.min(keys * partitionBytes(lookups), (double) lookups.table().size().bytes())
              : 0;
      needed = Math.ceil(Math.max(bytes / TASK_BYTES, keys / TASK_KEYS));
    }
    if (needed <= 1
        && !lookups.needsShuffle()
        && (!list.stats().isRuntime() || list.isStreaming())) {
      return lookups.plan(new PlanLater(list), 0);
    }
    double tasks =
        keys >= UNKNOWN_KEYS
            ? keys
            : Math.max(needed, SparkSession.active().sparkContext().defaultParallelism());
    return lookups.plan(
        new PlanLater(list),
        (int) Math.max(1, Math.min(Math.min(tasks, keys), SQLConf.get().numShufflePartitions())));
  }

  /**
   * A first plan for a list that may be long, or null if nothing would count it. It shuffles the
   * list, as Spark's own join would, and holds back the scan. The adaptive plan then comes back
   * here with the list's true size. Spark accepts a new plan only if that has no more shuffles, so
   * the one on top reserves the shuffle that a scan would need.
   */
  private static @Nullable SparkPlan untilCounted(LookupJoin lookups, SparkPlan list) {
    int tasks = SQLConf.get().numShufflePartitions();
    SparkPlan join = lookups.plan(list, tasks);
    return awaitsStage(join)
        ? Trees.create(ShuffleExchangeExec.class, new RoundRobinPartitioning(tasks), join)
        : null;
  }

  /** It goes upwards, since a join cannot tell its partitioning while it lacks a shuffle. */
  private static boolean awaitsStage(SparkPlan node) {
    List<SparkPlan> children = Trees.list(Trees.call(node, "children"), SparkPlan.class);
    List<Distribution> required =
        Trees.list(Trees.call(node, "requiredChildDistribution"), Distribution.class);
    Set<Integer> clusteredCounts = new HashSet<>();
    for (int i = 0; i < children.size(); i++) {
      SparkPlan child = children.get(i);
      if (awaitsStage(child) || !child.outputPartitioning().satisfies(required.get(i))) {
        return true;
      }
      if (required.get(i) instanceof ClusteredDistribution) {
        clusteredCounts.add(child.outputPartitioning().numPartitions());
      }
    }
    return clusteredCounts.size() > 1
        || node instanceof Exchange
        || (node instanceof QueryStageExec stage && !stage.isMaterialized());
  }

  /** Spark's estimate of the list's rows, which after a filter is that of the rows before it. */
  private static double keys(LogicalPlan list) {
    Statistics stats = list.stats();
    if (stats.rowCount().isDefined()) {
      return stats.rowCount().get().toDouble();
    }
    Option<Object> most = list.maxRows();
    double bySize = stats.sizeInBytes().toDouble() / (Long.BYTES + list.schema().defaultSize());
    return most.isDefined() ? ((Long) most.get()).doubleValue() : bySize;
  }

  private static double partitionBytes(LookupJoin lookups) {
    SizeEstimate size = lookups.table().size();
    return size.partitions() > 0 ? (double) Math.max(0, size.bytes()) / size.partitions() : 0;
  }

  /** Two scans with buckets may be joined without any shuffle. */
  private static boolean sharesBuckets(LookupJoin lookups) {
    return lookups.scan().buckets() != null
        && Trees.source(lookups.list()) instanceof DataSourceV2ScanRelation relation
        && relation.scan() instanceof ColonnadeScan other
        && other.buckets() != null;
  }

  private static boolean asksForShuffle(Join join) {
    return Stream.of(join.hint().leftHint(), join.hint().rightHint())
        .filter(Option::isDefined)
        .map(Option<HintInfo>::get)
        .anyMatch(
            hint -> hint.strategy().isDefined() && !hint.strategy().contains(BROADCAST$.MODULE$));
  }
}
