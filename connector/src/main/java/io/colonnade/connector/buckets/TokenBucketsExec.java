package io.colonnade.connector.buckets;

import io.colonnade.connector.buckets.BucketedScan.Buckets;
import io.colonnade.connector.catalyst.SameRowsNode;
import io.colonnade.connector.catalyst.Trees;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Reports the token partitioning of the scan below it, and passes its rows on unchanged. */
public final class TokenBucketsExec extends SameRowsNode {
  private static final long serialVersionUID = 1;

  private final Buckets buckets;

  /** The index of the key column in the scan's output. */
  private final int column;

  public TokenBucketsExec(SparkPlan scan, Buckets buckets, int column) {
    super(scan, buckets, column);
    this.buckets = buckets;
    this.column = column;
  }

  @Override
  public Partitioning outputPartitioning() {
    return new TokenPartitioning(Trees.output(child).get(column), buckets);
  }

  @Override
  public boolean supportsColumnar() {
    return child.supportsColumnar();
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return child.executeColumnar();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child.execute();
  }

  @Override
  public String simpleString(int maxFields) {
    return nodeName() + " " + buckets;
  }
}
