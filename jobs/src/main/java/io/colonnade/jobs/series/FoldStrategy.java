package io.colonnade.jobs.series;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.read.PartitionOrder;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Plans a {@link FoldSeries}, straight on a scan if that gives each series whole and in order. */
public final class FoldStrategy extends SparkStrategy {
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof FoldSeries fold)) {
      return Trees.sequence(List.of());
    }
    SparkPlan onScan = onScan(fold, fold.child, Trees.list(fold.inputs, Attribute.class));
    return Trees.sequence(
        List.of(
            onScan != null ? onScan : exec(fold, fold.child, fold.inputs, PartitionOrder.UNKNOWN)));
  }

  private static @Nullable SparkPlan onScan(
      FoldSeries fold, LogicalPlan child, List<Attribute> inputs) {
    if (child instanceof Project project) {
      List<Attribute> below =
          inputs.stream()
              .map(input -> source(project, input))
              .filter(Attribute.class::isInstance)
              .map(Attribute.class::cast)
              .toList();
      return below.size() == inputs.size() ? onScan(fold, project.child(), below) : null;
    }
    // A subquery may become a runtime filter, after which the scan can split a partition.
    LogicalPlan source =
        child instanceof Filter filter && !SubqueryExpression.hasSubquery(filter.condition())
            ? filter.child()
            : child;
    PartitionOrder order =
        source instanceof DataSourceV2ScanRelation relation
            ? PartitionOrder.of(
                relation.scan(), name(source, inputs.get(0)), name(source, inputs.get(1)))
            : PartitionOrder.UNKNOWN;
    return order == PartitionOrder.UNKNOWN
        ? null
        : exec(fold, child, Trees.sequence(inputs), order);
  }

  /** The scan's own name for a column, which a query may spell in another letter case. */
  private static String name(LogicalPlan scan, Attribute column) {
    return Trees.output(scan).stream()
        .filter(own -> own.exprId().equals(column.exprId()))
        .findFirst()
        .orElseThrow()
        .name();
  }

  private static Expression source(Project project, Attribute column) {
    for (Expression projected : Trees.list(project, 0, Expression.class)) {
      if (projected instanceof Alias alias && alias.exprId().equals(column.exprId())) {
        return alias.child();
      }
    }
    return column;
  }

  private static SparkPlan exec(
      FoldSeries fold, LogicalPlan child, Seq<Attribute> inputs, PartitionOrder order) {
    return new FoldSeriesExec(
        new PlanLater(child), inputs, fold.results, fold.function, fold.zone, order);
  }
}
