package io.colonnade.connector.buckets;

import io.colonnade.connector.buckets.BucketedScan.Buckets;
import io.colonnade.connector.catalyst.Trees;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangeShuffleSpec;
import org.apache.spark.sql.catalyst.plans.physical.ShuffleSpec;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * A partitioning into token ranges of a key. Like Spark's hash partitioning it is an expression, so
 * Spark updates the key when its column is aliased, and in each use of a cache or a checkpoint.
 * Spark 3.5 does not do that for a partitioning that a source reports, which can then refer to the
 * other side of a self join.
 */
public final class TokenPartitioning extends Expression implements Partitioning, Serializable {
  private static final long serialVersionUID = 1;

  private final Expression key;
  private final Buckets buckets;

  /** Spark copies a node through its public constructor. */
  public TokenPartitioning(Expression key, Buckets buckets) {
    this.key = key;
    this.buckets = buckets;
  }

  /** Whether a join on these keys finds every pair of matching rows in tasks of the same number. */
  boolean linesUp(List<Expression> keys, TokenPartitioning other, List<Expression> otherKeys) {
    for (int i = 0; i < keys.size(); i++) {
      if (key.semanticEquals(keys.get(i)) && other.key.semanticEquals(otherKeys.get(i))) {
        return buckets.equals(other.buckets);
      }
    }
    return false;
  }

  @Override
  public int numPartitions() {
    return buckets.count();
  }

  @Override
  public boolean satisfies0(Distribution required) {
    if (!(required instanceof ClusteredDistribution clustered)) {
      return Partitioning.super.satisfies0(required);
    }
    List<Expression> keys = Trees.list(clustered.productElement(0), Expression.class);
    return keys.stream().anyMatch(key::semanticEquals)
        && (keys.size() == 1 || !clustered.requireAllClusterKeys());
  }

  /** As with a range partitioning, Spark cannot shuffle another input to match these buckets. */
  @Override
  public ShuffleSpec createShuffleSpec(ClusteredDistribution distribution) {
    return new RangeShuffleSpec(numPartitions(), distribution);
  }

  @Override
  public Seq<Expression> children() {
    return Trees.sequence(List.of(key));
  }

  @Override
  public Expression withNewChildrenInternal(scala.collection.IndexedSeq<Expression> children) {
    return new TokenPartitioning(Trees.list(children, Expression.class).get(0), buckets);
  }

  /** The same for Scala 2.13. */
  public TreeNode<Expression> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> children) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<Expression>) children);
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public DataType dataType() {
    return DataTypes.IntegerType;
  }

  @Override
  public Object eval(InternalRow row) {
    throw new UnsupportedOperationException("A partitioning has no value");
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    throw new UnsupportedOperationException("A partitioning has no value");
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return index == 0 ? key : buckets;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof TokenPartitioning;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TokenPartitioning that
        && key.equals(that.key)
        && buckets.equals(that.buckets);
  }

  @Override
  public int hashCode() {
    return Objects.hash(key, buckets);
  }
}
