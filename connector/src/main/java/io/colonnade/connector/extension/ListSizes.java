package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import java.util.List;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * Guesses whether Spark will broadcast a join's list of keys. Before its pushdown, another source
 * would have to plan a scan of its whole table to give a size, so it is not asked.
 */
final class ListSizes {
  /** The leaves that have their size at hand. */
  private static final List<Class<?>> SIZED =
      List.of(
          LocalRelation.class,
          OneRowRelation.class,
          Range.class,
          LogicalRDD.class,
          InMemoryRelation.class,
          HiveTableRelation.class,
          DataSourceV2ScanRelation.class);

  private ListSizes() {}

  static boolean mayBroadcast(LogicalPlan list, Option<HintInfo> hint, Relation table) {
    if (hint.isDefined() && hint.get().strategy().contains(BROADCAST$.MODULE$)) {
      return true;
    }
    long threshold = SQLConf.get().autoBroadcastJoinThreshold();
    if (Trees.source(list) instanceof DataSourceV2Relation && Relation.under(list) == null) {
      // A wrong guess costs little here, where a filter keeps no aggregate or limit from the
      // source.
      return threshold >= 0;
    }
    double bytes = Trees.find(list, LeafNode.class).stream().mapToDouble(ListSizes::bytes).sum();
    // Of two of our tables, only the larger is pruned.
    return bytes <= threshold && (Relation.in(list).isEmpty() || bytes < bytes(table.node()));
  }

  private static double bytes(LeafNode leaf) {
    Relation ours = Relation.of((LogicalPlan) leaf);
    if (ours != null) {
      long bytes = ours.builder().tableBytes();
      return bytes < 0 ? Double.POSITIVE_INFINITY : (double) bytes;
    }
    boolean sized =
        SIZED.stream().anyMatch(type -> type.isInstance(leaf))
            || (leaf instanceof LogicalRelation files
                && files.relation() instanceof HadoopFsRelation);
    return sized ? leaf.computeStats().sizeInBytes().toDouble() : Double.POSITIVE_INFINITY;
  }
}
