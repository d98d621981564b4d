package io.colonnade.connector.catalyst;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** An operator that gives its child's rows in their order. */
public abstract class SameRowsNode extends UnaryNode {
  private static final long serialVersionUID = 1;

  protected SameRowsNode(SparkPlan child, Object... arguments) {
    super(child, arguments);
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public final Seq<Attribute> output() {
    return immutable(Trees.call(child, "output"));
  }

  @Override
  public final Seq<SortOrder> outputOrdering() {
    return immutable(Trees.call(child, "outputOrdering"));
  }
}
