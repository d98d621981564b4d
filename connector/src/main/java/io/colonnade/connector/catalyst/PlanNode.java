package io.colonnade.connector.catalyst;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * A physical operator written in Java, with what Scala would generate for a case class. Spark
 * copies it through its one public constructor, whose first parameters must be its children.
 *
 * <p>Scala 2.12 and 2.13 mean different classes by {@code Seq}. So an override returns 2.13's
 * class, for which javac adds a bridge that returns 2.12's, and one that takes a sequence is
 * written twice.
 */
public abstract class PlanNode extends SparkPlan {
  private static final long serialVersionUID = 1;

  /**
   * Whether these classes implement every abstract method of the running Spark. Check this ahead,
   * because Spark calls them later, when a failure can no longer be caught.
   */
  public static boolean areComplete(Class<?>... types) {
    return Arrays.stream(types)
        .flatMap(type -> Arrays.stream(type.getMethods()))
        .noneMatch(method -> Modifier.isAbstract(method.getModifiers()));
  }

  /** The constructor's arguments. */
  protected abstract List<Object> arguments();

  /** Scala 2.13 demands an immutable sequence where 2.12 takes any. */
  @SuppressWarnings("unchecked")
  protected static <T> Seq<T> immutable(Object sequence) {
    return (Seq<T>)
        (sequence instanceof Seq<?>
            ? sequence
            : Trees.sequence(Trees.list(sequence, Object.class)));
  }

  @Override
  public final Seq<SparkPlan> children() {
    return Trees.sequence(
        arguments().stream()
            .filter(SparkPlan.class::isInstance)
            .map(SparkPlan.class::cast)
            .toList());
  }

  @Override
  public final SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
    return Trees.copy(this, Trees.list(children, Object.class).toArray());
  }

  /** The same for Scala 2.13. */
  public final TreeNode<SparkPlan> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<SparkPlan>) children);
  }

  @Override
  public final int productArity() {
    return arguments().size();
  }

  @Override
  public final Object productElement(int index) {
    return arguments().get(index);
  }

  @Override
  public final boolean canEqual(@Nullable Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof PlanNode that && canEqual(that) && arguments().equals(that.arguments());
  }

  @Override
  public final int hashCode() {
    return arguments().hashCode();
  }
}
