package io.colonnade.jobs.parquet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterable;

/**
 * The batches that a plan does no more with than choose columns and turn them into rows.
 *
 * @param ordinals the place in a batch of each column of the plan
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record PlanBatches(SparkPlan source, int[] ordinals) {
  /** Null if the plan does more. */
  static @Nullable PlanBatches of(SparkPlan plan) {
    SparkPlan node = plan instanceof WholeStageCodegenExec stage ? stage.child() : plan;
    if (node instanceof ProjectExec project
        && firstArgument(project).stream().allMatch(Attribute.class::isInstance)) {
      node = project.child();
    }
    if (!(node instanceof ColumnarToRowExec rows)) {
      return null;
    }
    SparkPlan source = rows.child() instanceof InputAdapter input ? input.child() : rows.child();
    List<String> names = List.of(source.schema().fieldNames());
    return names.stream().distinct().count() < names.size()
        ? null
        : new PlanBatches(
            source, Arrays.stream(plan.schema().fieldNames()).mapToInt(names::indexOf).toArray());
  }

  /** The inputs of a union, or else the plan itself. */
  static List<SparkPlan> branches(SparkPlan plan) {
    return plan instanceof UnionExec
        ? firstArgument(plan).stream().map(SparkPlan.class::cast).toList()
        : List.of(plan);
  }

  /** The accessors of a node's sequences have other signatures in Scala 2.12 and 2.13. */
  private static List<Object> firstArgument(SparkPlan node) {
    List<Object> items = new ArrayList<>();
    ((Iterable<?>) node.productElement(0)).foreach(items::add);
    return items;
  }
}
