package io.colonnade.connector.lineage;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.read.ColonnadeScan;
import io.colonnade.connector.read.LookupRDD;
import io.colonnade.connector.read.ReaderFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.Dependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDD;
import org.jspecify.annotations.Nullable;
import scala.Product;

/** Finds the tables that a plan's rows come from, also through caches, RDDs and checkpoints. */
public final class Lineage {
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Object> pending = new ArrayDeque<>();
  private final List<TableRead> found = new ArrayList<>();
  private final Function<RDD<?>, List<TableRead>> checkpoints;

  private Lineage(Function<RDD<?>, List<TableRead>> checkpoints) {
    this.checkpoints = checkpoints;
  }

  /** What a query that has been planned reads. */
  public static List<TableRead> of(QueryExecution query) {
    return of(query, Checkpoints::awaitSources);
  }

  static List<TableRead> of(QueryExecution query, Function<RDD<?>, List<TableRead>> checkpoints) {
    Lineage lineage = new Lineage(checkpoints);
    lineage.add(query.optimizedPlan());
    while (!lineage.pending.isEmpty()) {
      lineage.visit(lineage.pending.pop());
    }
    return lineage.found;
  }

  /**
   * Plans, expressions and cache entries are all Scala case classes. Following their fields reaches
   * subqueries and cached physical plans in the same way on every version of Spark.
   */
  private void visit(Object node) {
    if (node instanceof ColonnadeScan scan) {
      found.add(TableRead.of(scan.table()));
    } else if (node instanceof RDD<?> rdd) {
      visitRdd(rdd);
    } else if (node instanceof scala.collection.Seq<?> list) {
      list.iterator().foreach(this::add);
    } else if (node instanceof Product fields && !holdsRows(node)) {
      fields.productIterator().foreach(this::add);
    }
  }

  private void visitRdd(RDD<?> rdd) {
    if (rdd.checkpointData().isDefined()) {
      found.addAll(checkpoints.apply(rdd));
    }
    if (rdd instanceof LookupRDD lookups) {
      found.add(TableRead.of(lookups.snapshot));
    }
    for (Object parent : Trees.list(Trees.call(rdd, "dependencies"), Object.class)) {
      add(((Dependency<?>) parent).rdd());
    }
    try {
      if (rdd instanceof DataSourceRDD
          && FieldUtils.readField(rdd, factoryField(), true) instanceof ReaderFactory ours) {
        found.add(TableRead.of(ours.snapshot));
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot tell what " + rdd + " reads", e);
    }
  }

  /** Scala mangles the name of the private field in some versions. */
  private static String factoryField() throws NoSuchFieldException {
    return Arrays.stream(DataSourceRDD.class.getDeclaredFields())
        .filter(field -> field.getType() == PartitionReaderFactory.class)
        .findFirst()
        .orElseThrow(NoSuchFieldException::new)
        .getName();
  }

  private static boolean holdsRows(Object node) {
    return node instanceof LocalRelation || node instanceof LocalTableScanExec;
  }

  private boolean add(@Nullable Object node) {
    return node != null && seen.add(node) && pending.add(node);
  }
}
