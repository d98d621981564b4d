package io.colonnade.connector.read;

import io.colonnade.connector.catalyst.Optimizations;
import io.colonnade.connector.catalyst.SameRowsNode;
import io.colonnade.connector.catalyst.Trees;
import java.io.Serializable;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.reflect.ClassTag$;

/** Stands in for Spark's {@code ColumnarToRow} above a scan; see {@link RunRows}. */
public final class RunRowsExec extends SameRowsNode {
  private static final long serialVersionUID = 1;

  private static final boolean IS_COMPLETE = areComplete(RunRowsExec.class);

  public RunRowsExec(SparkPlan scan) {
    super(scan);
  }

  /**
   * Replaces the conversions whose rows are built, as for a write or a shuffle. Generated code
   * above a conversion reads the batch itself, and builds no row.
   */
  public static ColumnarRule rule() {
    return new ColumnarRule() {
      @Override
      public Rule<SparkPlan> postColumnarTransitions() {
        return new Rule<>() {
          @Override
          public SparkPlan apply(SparkPlan plan) {
            return IS_COMPLETE ? Optimizations.attempt(() -> replace(plan, false), plan) : plan;
          }
        };
      }
    };
  }

  /** The batches that a plan does nothing but turn into rows, or null if it does more. */
  public static @Nullable SparkPlan batchesOf(SparkPlan plan) {
    if (plan instanceof WholeStageCodegenExec stage) {
      return batchesOf(stage.child());
    }
    if (!(plan instanceof ColumnarToRowExec || plan instanceof RunRowsExec)) {
      return null;
    }
    SparkPlan batches = (SparkPlan) plan.productElement(0);
    return batches instanceof InputAdapter input ? input.child() : batches;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    // If Spark adds transitions to a finished plan, it puts its own conversion below this one.
    if (!child.supportsColumnar()) {
      return child.execute();
    }
    StructType schema = schema();
    Function1<Iterator<ColumnarBatch>, Iterator<InternalRow>> convert =
        (Function1<Iterator<ColumnarBatch>, Iterator<InternalRow>> & Serializable)
            batches -> new RunRows(batches, schema);
    return child
        .executeColumnar()
        .mapPartitions(convert, true, ClassTag$.MODULE$.apply(InternalRow.class));
  }

  private static boolean givesRuns(SparkPlan plan) {
    if (plan instanceof SameRowsNode) {
      return givesRuns((SparkPlan) plan.productElement(0));
    }
    return plan instanceof BatchScanExec batches
        && batches.scan() instanceof ColonnadeScan scan
        && scan.source().options().pushdown();
  }

  private static SparkPlan replace(SparkPlan plan, boolean isFused) {
    if (!isFused && plan instanceof ColumnarToRowExec conversion && givesRuns(conversion.child())) {
      return new RunRowsExec(conversion.child());
    }
    boolean fuses = plan instanceof CodegenSupport generated && generated.supportCodegen();
    return Trees.mapChildren(plan, child -> replace(child, fuses));
  }
}
