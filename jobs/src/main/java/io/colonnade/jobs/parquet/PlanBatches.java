package io.colonnade.jobs.parquet;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.read.RunRowsExec;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.jspecify.annotations.Nullable;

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
        && Trees.list(project, 0, Object.class).stream().allMatch(Attribute.class::isInstance)) {
      node = project.child();
    }
    SparkPlan source = RunRowsExec.batchesOf(node);
    if (source == null) {
      return null;
    }
    List<String> names = List.of(source.schema().fieldNames());
    return names.stream().distinct().count() < names.size()
        ? null
        : new PlanBatches(
            source, Arrays.stream(plan.schema().fieldNames()).mapToInt(names::indexOf).toArray());
  }

  /** The inputs of a union, or else the plan itself. */
  static List<SparkPlan> branches(SparkPlan plan) {
    return plan instanceof UnionExec ? Trees.list(plan, 0, SparkPlan.class) : List.of(plan);
  }
}
