package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.read.Hint;
import io.colonnade.connector.read.Hint.LagLeadCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.jspecify.annotations.Nullable;

/**
 * Has the scan compute a window of {@code lag} and {@code lead}. Even with no shuffle and no sort,
 * Spark's window copies each row three times, which takes far longer than reading it.
 */
final class LagLeadPushdown {
  private LagLeadPushdown() {}

  static @Nullable LogicalPlan of(Window window) {
    Relation relation = Relation.under(window.child());
    if (relation == null) {
      return null;
    }
    List<String> groups = relation.columns(Trees.list(window, 1, Expression.class));
    List<SortOrder> order = relation.order(window);
    if (groups == null || order == null) {
      return null;
    }
    List<LagLeadCall> calls = new ArrayList<>();
    List<Attribute> results = new ArrayList<>();
    for (NamedExpression result : Trees.list(window, 0, NamedExpression.class)) {
      LagLeadCall call = result instanceof Alias alias ? translate(alias, relation) : null;
      if (call == null) {
        return null;
      }
      calls.add(call);
      results.add(result.toAttribute());
    }
    // The scan learns which columns it is to give by their names.
    List<Object> all = plus(relation.node(), 1, results);
    if (all.stream()
            .map(column -> ((Attribute) column).name().toLowerCase(Locale.ROOT))
            .distinct()
            .count()
        < all.size()) {
      return null;
    }
    LogicalPlan wider = withResults(window.child(), results);
    LogicalPlan pushed =
        Objects.requireNonNull(Relation.under(wider))
            .pushDown(wider, new Hint.LagLeadWindow(groups, order, calls));
    return Trees.find(pushed, Filter.class).isEmpty() && Relation.scanOf(pushed).computesLagLead()
        ? pushed
        : null;
  }

  private static @Nullable LagLeadCall translate(Alias alias, Relation relation) {
    if (alias.child() instanceof WindowExpression call
        && call.windowFunction() instanceof FrameLessOffsetWindowFunction function
        && !function.ignoreNulls()
        && function.offset() instanceof Literal offset
        && offset.value() instanceof Integer rows
        && ((Expression) function.productElement(2)) instanceof Literal fallback
        && fallback.value() == null) {
      String column = relation.column(function.input());
      return column == null ? null : new LagLeadCall(alias.name(), column, rows);
    }
    return null;
  }

  /** The input plan, with the window's results added to the table's columns. */
  private static LogicalPlan withResults(LogicalPlan input, List<Attribute> results) {
    if (input instanceof Project project) {
      Object columns = Trees.sequence(plus(project, 0, results));
      return Trees.copy(project, columns, withResults(project.child(), results));
    }
    return input instanceof Filter
        ? Trees.mapChildren(input, child -> withResults(child, results))
        : Trees.copy(input, input.productElement(0), Trees.sequence(plus(input, 1, results)));
  }

  private static List<Object> plus(LogicalPlan node, int argument, List<Attribute> more) {
    List<Object> all = Trees.list(node, argument, Object.class);
    all.addAll(more);
    return all;
  }
}
