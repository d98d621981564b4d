package io.colonnade.jobs.series;

import io.colonnade.connector.catalyst.Trees;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Moves conditions on the key below a {@link FoldSeries}, so that only those series are read. */
public final class KeyFilterPushdown extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.exists(FoldSeries.class::isInstance) ? push(plan) : plan;
  }

  private static LogicalPlan push(LogicalPlan original) {
    LogicalPlan plan = Trees.mapChildren(original, KeyFilterPushdown::push);
    if (!(plan instanceof Filter filter
        && filter.child() instanceof FoldSeries fold
        && filter.condition().deterministic())) {
      return plan;
    }
    Attribute key = Trees.list(fold.results, Attribute.class).get(0);
    Attribute inputKey = Trees.list(fold.inputs, Attribute.class).get(0);
    List<Expression> above = new ArrayList<>();
    LogicalPlan child = fold.child;
    for (Expression condition : Trees.conjuncts(filter.condition())) {
      if (condition.references().subsetOf(key.references())
          && !SubqueryExpression.hasSubquery(condition)) {
        child =
            new Filter(
                Trees.replace(condition, part -> part instanceof Attribute ? inputKey : null),
                child);
      } else {
        above.add(condition);
      }
    }
    if (child.equals(fold.child)) {
      return plan;
    }
    LogicalPlan narrowed = fold.over(child);
    return above.stream()
        .reduce(And::new)
        .<LogicalPlan>map(rest -> new Filter(rest, narrowed))
        .orElse(narrowed);
  }
}
