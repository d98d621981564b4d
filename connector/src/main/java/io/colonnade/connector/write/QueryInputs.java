package io.colonnade.connector.write;

import io.colonnade.connector.lineage.Lineage;
import io.colonnade.connector.read.ScannableTable;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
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

/** What the query that this thread is planning or running reads, in its subqueries too. */
final class QueryInputs {
  private QueryInputs() {}

  /** The snapshots that it reads, also through caches. Only for a query that has been planned. */
  static List<TableSnapshot> snapshots() {
    QueryExecution query = RunningCommand.execution();
    return query == null ? List.of() : Lineage.of(query);
  }

  /** Whether an input may be this cluster's table. Other connectors and RDDs tell only a name. */
  static boolean include(Table target) {
    UUID id = target.liveId();
    QueryExecution query = RunningCommand.execution();
    return id != null
        && (query == null
            || leaves(query.analyzed()).stream()
                .anyMatch(leaf -> is(leaf, id, target.schema().name())));
  }

  /** Whether every input is known to be something other than a cluster's table. */
  static boolean exclude(Table target) {
    UUID id = target.liveId();
    QueryExecution query = RunningCommand.execution();
    return id != null
        && query != null
        && leaves(query.analyzed()).stream().allMatch(leaf -> isOther(leaf, id));
  }

  private static boolean is(LogicalPlan leaf, UUID id, String name) {
    if (leaf instanceof DataSourceV2Relation relation) {
      return relation.table() instanceof ScannableTable ours
          ? id.equals(ours.liveId())
          : mentions(relation.table().name(), name);
    } else if (leaf instanceof ExternalRDD<?> objects) {
      return scans(objects.rdd(), name);
    }
    return leaf instanceof LogicalRDD rows && scans(rows.rdd(), name);
  }

  /** An RDD keeps no plan, but it and its ancestors keep the names of the nodes that made them. */
  private static boolean scans(RDD<?> rdd, String table) {
    Iterable<?> ancestors;
    try {
      // Its result has another class in each version of Scala.
      ancestors = (Iterable<?>) RDD.class.getMethod("getNarrowAncestors").invoke(rdd);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot get the ancestors of " + rdd, e);
    }
    return ancestors.exists(
        ancestor ->
            ((RDD<?>) ancestor)
                .scope()
                .exists(
                    node -> node.name().startsWith("BatchScan") && mentions(node.name(), table)));
  }

  private static boolean mentions(String text, String table) {
    return List.of(text.split("[ .\"`]")).contains(table);
  }

  /** An RDD, another connector's table or rows that the driver holds may come from anywhere. */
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
    // The one walk through subqueries that has the same signature on every Spark.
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
