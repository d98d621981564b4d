package io.colonnade.connector.buckets;

import io.colonnade.connector.buckets.BucketedScan.Buckets;
import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.catalyst.UnaryNode;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.Seq;

/** Reports the token partitioning of the scan below it, and passes its rows on unchanged. */
public final class TokenBucketsExec extends UnaryNode {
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
  public Seq<Attribute> output() {
    return immutable(Trees.call(child, "output"));
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return immutable(Trees.call(child, "outputOrdering"));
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
