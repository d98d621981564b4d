package io.colonnade.connector.catalyst;

import io.colonnade.connector.catalyst.BucketedScan.Buckets;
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
 * Rows that are in buckets by a key. Like Spark's hash partitioning, it is an expression, so that
 * Spark renames the key with its column: in an alias, and in each use of a cache or a checkpoint.
 * Spark 3.5 does not do that for a source's own partitioning, which then names a column of the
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

  /** Whether rows that match, when two lists of keys are equal, are in tasks of one number. */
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

  /** As with ranges, Spark can neither shuffle another input into these buckets nor pair them. */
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
