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
 * Guesses whether Spark will broadcast the small side of a join. Another DataSource V2 table is not
 * asked for its size, since before pushdown it would have to plan a scan of all its data.
 */
final class BroadcastEstimate {
  /** The kinds of leaf that know their size without planning a scan. */
  private static final List<Class<?>> SIZED =
      List.of(
          LocalRelation.class,
          OneRowRelation.class,
          Range.class,
          LogicalRDD.class,
          InMemoryRelation.class,
          HiveTableRelation.class,
          DataSourceV2ScanRelation.class);

  private BroadcastEstimate() {}

  static boolean mayBroadcast(LogicalPlan list, Option<HintInfo> hint, Relation table) {
    if (hint.isDefined() && hint.get().strategy().contains(BROADCAST$.MODULE$)) {
      return true;
    }
    long threshold = SQLConf.get().autoBroadcastJoinThreshold();
    if (Trees.source(list) instanceof DataSourceV2Relation && Relation.under(list) == null) {
      // The list is another source's table, at most filtered. A wrong guess only adds a filter to
      // it, and there is no aggregate or limit whose pushdown that could block.
      return threshold >= 0;
    }
    double bytes =
        Trees.find(list, LeafNode.class).stream().mapToDouble(BroadcastEstimate::bytes).sum();
    // When both sides are Colonnade tables, only the larger one is pruned.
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
