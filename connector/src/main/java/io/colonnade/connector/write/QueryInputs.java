package io.colonnade.connector.write;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.lineage.Lineage;
import io.colonnade.connector.lineage.TableRead;
import io.colonnade.connector.read.ScannableTable;
import io.colonnade.storage.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.execution.ExternalRDD;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.collection.Iterable;
import scala.runtime.AbstractPartialFunction;

/** Finds out which tables the current thread's query reads, including in its subqueries. */
final class QueryInputs {
  private QueryInputs() {}

  /** What the query reads, also through caches. The query must have been planned. */
  static List<TableRead> reads() {
    QueryExecution query = RunningCommand.execution();
    return query == null ? List.of() : Lineage.of(query);
  }

  /**
   * Whether the target is on a cluster and the query may read it. Other connectors' tables and RDDs
   * can be compared only by name.
   */
  static boolean mayInclude(Table target) {
    UUID id = target.liveId();
    QueryExecution query = RunningCommand.execution();
    return id != null
        && (query == null
            || leaves(query.analyzed()).stream()
                .anyMatch(leaf -> mayBe(leaf, id, target.schema().name())));
  }

  /** Whether the target is on a cluster and the query certainly does not read it. */
  static boolean surelyExclude(Table target) {
    UUID id = target.liveId();
    QueryExecution query = RunningCommand.execution();
    return id != null
        && query != null
        && leaves(query.analyzed()).stream().allMatch(leaf -> isOther(leaf, id));
  }

  private static boolean mayBe(LogicalPlan leaf, UUID id, String name) {
    if (leaf instanceof DataSourceV2Relation relation) {
      return relation.table() instanceof ScannableTable ours
          ? id.equals(ours.liveId())
          : mentions(relation.table().name(), name);
    } else if (leaf instanceof ExternalRDD<?> objects) {
      return scans(objects.rdd(), name);
    }
    return leaf instanceof LogicalRDD rows && scans(rows.rdd(), name);
  }

  /**
   * An RDD has no plan, but it and its ancestors keep the names of the plan nodes that made them.
   */
  private static boolean scans(RDD<?> rdd, String table) {
    return ((Iterable<?>) Trees.call(rdd, "getNarrowAncestors"))
        .exists(
            ancestor ->
                ((RDD<?>) ancestor)
                    .scope()
                    .exists(
                        node ->
                            node.name().startsWith("BatchScan") && mentions(node.name(), table)));
  }

  private static boolean mentions(String text, String table) {
    return List.of(text.split("[ .\"`]")).contains(table);
  }

  /**
   * False for an RDD, another connector's table and rows held by the driver, which may all have
   * come from the target.
   */
  private static boolean isOther(LogicalPlan leaf, UUID id) {
    return leaf.isStreaming()
        || leaf instanceof Range
        || leaf instanceof OneRowRelation
        || leaf instanceof CTERelationRef
        || (leaf instanceof LogicalRelation files && files.relation() instanceof HadoopFsRelation)
        || (leaf instanceof DataSourceV2Relation relation
            && relation.table() instanceof ScannableTable ours
            && !id.equals(ours.liveId()));
  }

  private static List<LogicalPlan> leaves(LogicalPlan plan) {
    List<LogicalPlan> leaves = new ArrayList<>();
    // This is the only traversal of subqueries that has the same signature on every Spark.
    plan.transformDownWithSubqueries(
        new AbstractPartialFunction<>() {
          @Override
          public boolean isDefinedAt(LogicalPlan node) {
            if (node instanceof LeafNode) {
              leaves.add(node);
            }
            return false;
          }
        });
    return leaves;
  }
}
