package io.colonnade.connector.catalyst;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * What a Scala case class would give a physical operator with one child. Spark copies a node
 * through its public constructor, which must take the child and then the other arguments.
 *
 * <p>Scala 2.12 and 2.13 mean different classes by {@code Seq}. So an override returns 2.13's
 * class, for which javac adds a bridge that returns 2.12's, and one that takes a sequence is
 * written twice.
 */
public abstract class UnaryNode extends SparkPlan {
  private static final long serialVersionUID = 1;

  protected final SparkPlan child;

  @SuppressWarnings("serial") // Each subclass passes serializable ones.
  private final Object[] arguments;

  protected UnaryNode(SparkPlan child, Object... arguments) {
    this.child = child;
    this.arguments = arguments;
  }

  @Override
  public final Seq<SparkPlan> children() {
    return Trees.sequence(List.of(child));
  }

  @Override
  public final SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
    return Trees.copy(this, Trees.list(children, SparkPlan.class).get(0));
  }

  /** The same for Scala 2.13. */
  public final TreeNode<SparkPlan> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<SparkPlan>) children);
  }

  @Override
  public final int productArity() {
    return 1 + arguments.length;
  }

  @Override
  public final Object productElement(int index) {
    return index == 0 ? child : arguments[index - 1];
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof UnaryNode that
        && canEqual(that)
        && Arrays.equals(arguments, that.arguments)
        && child.equals(that.child);
  }

  @Override
  public final int hashCode() {
    return 31 * child.hashCode() + Arrays.hashCode(arguments);
  }
}
