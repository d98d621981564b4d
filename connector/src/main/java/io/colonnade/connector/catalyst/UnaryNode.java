package io.colonnade.connector.catalyst;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;

/** An operator with one child, whose public constructor takes that and then the other arguments. */
public abstract class UnaryNode extends PlanNode {
  private static final long serialVersionUID = 1;

  protected final SparkPlan child;

  private final ArrayList<Object> arguments = new ArrayList<>();

  protected UnaryNode(SparkPlan child, Object... others) {
    this.child = child;
    arguments.add(child);
    Collections.addAll(arguments, others);
  }

  @Override
  protected final List<Object> arguments() {
    return arguments;
  }
}
