package io.colonnade.jobs.series;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.catalyst.WholeGroups;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** The logical plan of {@link Folding#fold}. */
public final class FoldSeries extends LogicalPlan implements WholeGroups {
  final LogicalPlan child;

  /** The child's key, time and value. */
  final Seq<Attribute> inputs;

  /** New attributes for the key and the function's columns. */
  final Seq<Attribute> results;

  final SeriesFunction function;
  final ZoneId zone;

  /** Spark copies a node through its public constructor. */
  public FoldSeries(
      LogicalPlan child,
      Seq<Attribute> inputs,
      Seq<Attribute> results,
      SeriesFunction function,
      ZoneId zone) {
    this.child = child;
    this.inputs = inputs;
    this.results = results;
    this.function = function;
    this.zone = zone;
  }

  FoldSeries over(LogicalPlan other) {
    return new FoldSeries(other, inputs, results, function, zone);
  }

  @Override
  public Seq<Attribute> output() {
    return results;
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Trees.sequence(List.of(child));
  }

  @Override
  public LogicalPlan withNewChildrenInternal(scala.collection.IndexedSeq<LogicalPlan> children) {
    return over(Trees.list(children, LogicalPlan.class).get(0));
  }

  /** The same for Scala 2.13. */
  public TreeNode<LogicalPlan> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<LogicalPlan> children) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<LogicalPlan>) children);
  }

  private List<Object> arguments() {
    return List.of(child, inputs, results, function, zone);
  }

  @Override
  public int productArity() {
    return arguments().size();
  }

  @Override
  public Object productElement(int index) {
    return arguments().get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof FoldSeries;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FoldSeries that && arguments().equals(that.arguments());
  }

  @Override
  public int hashCode() {
    return arguments().hashCode();
  }
}
