package io.colonnade.connector.buckets;

import io.colonnade.connector.buckets.BucketedScan.Buckets;
import io.colonnade.connector.catalyst.Trees;
import java.util.List;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Reports the token partitioning of the scan below it, and passes its rows on unchanged. */
public final class TokenBucketsExec extends SparkPlan {
  private static final long serialVersionUID = 1;

  private final SparkPlan scan;
  private final Buckets buckets;

  /** The index of the key column in the scan's output. */
  private final int column;

  /** Spark copies a node through its public constructor. */
  public TokenBucketsExec(SparkPlan scan, Buckets buckets, int column) {
    this.scan = scan;
    this.buckets = buckets;
    this.column = column;
  }

  @Override
  public Partitioning outputPartitioning() {
    return new TokenPartitioning(Trees.output(scan).get(column), buckets);
  }

  @Override
  @SuppressWarnings("unchecked")
  public Seq<Attribute> output() {
    return (Seq<Attribute>) immutable(Trees.call(scan, "output"));
  }

  @Override
  @SuppressWarnings("unchecked")
  public Seq<SortOrder> outputOrdering() {
    return (Seq<SortOrder>) immutable(Trees.call(scan, "outputOrdering"));
  }

  private static Seq<?> immutable(Object sequence) {
    return sequence instanceof Seq<?> same
        ? same
        : Trees.sequence(Trees.list(sequence, Object.class));
  }

  @Override
  public boolean supportsColumnar() {
    return scan.supportsColumnar();
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return scan.executeColumnar();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return scan.execute();
  }

  @Override
  public String simpleString(int maxFields) {
    return nodeName() + " " + buckets;
  }

  @Override
  public Seq<SparkPlan> children() {
    return Trees.sequence(List.of(scan));
  }

  @Override
  public SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
    return new TokenBucketsExec(Trees.list(children, SparkPlan.class).get(0), buckets, column);
  }

  /** The same for Scala 2.13. */
  public TreeNode<SparkPlan> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<SparkPlan>) children);
  }

  @Override
  public int productArity() {
    return 3;
  }

  @Override
  public Object productElement(int index) {
    return index == 0 ? scan : index == 1 ? buckets : column;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof TokenBucketsExec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TokenBucketsExec that
        && scan.equals(that.scan)
        && buckets.equals(that.buckets)
        && column == that.column;
  }

  @Override
  public int hashCode() {
    return Objects.hash(scan, buckets, column);
  }
}
