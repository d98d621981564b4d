package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.optimizer.PushDownPredicates$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Makes a join on the partition key read only the partitions that its small side names. That side
 * is called the list here.
 */
final class JoinPruning {
  private static final int MAX_LISTED_KEYS = 10_000;

  private record Sides(LogicalPlan table, LogicalPlan list) {}

  private JoinPruning() {}

  static LogicalPlan prune(Join join) {
    if (join.condition().isEmpty() || !SQLConf.get().dynamicPartitionPruningEnabled()) {
      return join;
    }
    Expression condition = join.condition().get();
    JoinType type = join.joinType();
    // A side is pruned only if the join drops its rows that have no match.
    boolean dropsBoth = type instanceof InnerLike || type instanceof LeftSemi$;
    Sides left =
        dropsBoth || type instanceof RightOuter$
            ? prune(join.left(), join.right(), condition, join.hint().rightHint())
            : null;
    if (left != null) {
      return Trees.copy(join, left.table, left.list);
    }
    Sides right =
        dropsBoth || type instanceof LeftOuter$
            ? prune(join.right(), join.left(), condition, join.hint().leftHint())
            : null;
    return right == null ? join : Trees.copy(join, right.list, right.table);
  }

  /** Prunes for {@code key IN (SELECT ...)}, which Spark turns into a join only later. */
  static LogicalPlan prune(Filter filter) {
    if (Relation.under(filter) == null || !SQLConf.get().dynamicPartitionPruningEnabled()) {
      return filter;
    }
    List<Expression> conjuncts = new ArrayList<>(Trees.conjuncts(filter.condition()));
    for (int i = 0; i < conjuncts.size(); i++) {
      if (conjuncts.get(i) instanceof InSubquery in && !in.query().isCorrelated()) {
        List<Expression> values = Trees.list(in, 0, Expression.class);
        List<Attribute> listed = Trees.output(in.query().plan());
        List<Expression> equalities = new ArrayList<>();
        for (int column = 0; column < values.size(); column++) {
          equalities.add(new EqualTo(values.get(column), listed.get(column)));
        }
        Sides sides =
            prune(
                filter.child(), in.query().plan(), balanced(equalities, And::new), Option.empty());
        if (sides != null) {
          conjuncts.set(
              i, Trees.copy(in, in.productElement(0), in.query().withNewPlan(sides.list)));
          return pushedDown(new Filter(balanced(conjuncts, And::new), sides.table), same -> same);
        }
      }
    }
    return filter;
  }

  private static @Nullable Sides prune(
      LogicalPlan table, LogicalPlan list, Expression condition, Option<HintInfo> listHint) {
    for (Relation relation : list.isStreaming() ? List.<Relation>of() : Relation.in(table)) {
      Map<Expression, Expression> keys = joinedKeys(relation, list, condition);
      if (keys.isEmpty()) {
        continue;
      }
      Expression listed = listedKeys(list, keys);
      LogicalPlan filtered = listed == null ? null : filtered(table, relation, listed);
      if (filtered != null) {
        return new Sides(filtered, list);
      }
      if (BroadcastEstimate.mayBroadcast(list, listHint, relation)
          && Relation.in(list).stream().allMatch(ours -> ours.builder().pushesDown())) {
        return new Sides(table, withComparison(list, keys.values().iterator().next()));
      }
    }
    return null;
  }

  /**
   * Adds an always-true comparison to the list, because Spark applies dynamic partition pruning
   * only if the list has a selective-looking filter.
   *
   * <p>The filter is pushed down now. If Spark did that later, the join's broadcast would no longer
   * equal the one used for pruning. A pushed filter also sees rows that the query discards, for
   * which computing the key could fail, so it compares a plain column instead of the key.
   */
  private static LogicalPlan withComparison(LogicalPlan list, Expression key) {
    return pushedDown(new Filter(comparison(key), list), JoinPruning::comparingColumns);
  }

  /**
   * Makes the added comparison refer to a plain column again. Spark substitutes an alias's
   * expression when it pushes a filter through a projection.
   */
  private static LogicalPlan comparingColumns(LogicalPlan plan) {
    LogicalPlan below = Trees.mapChildren(plan, JoinPruning::comparingColumns);
    if (!(below instanceof Filter filter)) {
      return below;
    }
    Expression condition =
        Trees.replace(
            filter.condition(),
            part ->
                part instanceof EqualNullSafe same
                        && same.deterministic()
                        && same.left().equals(same.right())
                    ? comparison(same.left())
                    : null);
    return condition.equals(filter.condition()) ? filter : Trees.copy(filter, condition);
  }

  private static Expression comparison(Expression key) {
    return Trees.find(key, AttributeReference.class).stream()
        .filter(column -> RowOrdering.isOrderable(column.dataType()))
        .<Expression>map(column -> new EqualNullSafe(column, column))
        .findFirst()
        .orElse(new Literal(true, DataTypes.BooleanType));
  }

  /**
   * Maps each partition key column to the list's expression that it is joined with. The map is
   * empty unless the whole key is joined.
   */
  private static Map<Expression, Expression> joinedKeys(
      Relation relation, LogicalPlan list, Expression condition) {
    List<String> wanted = new ArrayList<>(relation.builder().lookupColumns());
    Map<Expression, Expression> keys = new HashMap<>();
    for (Expression conjunct : Trees.conjuncts(condition)) {
      if (conjunct instanceof EqualTo equal) {
        boolean flipped = relation.column(equal.left()) == null;
        Expression column = flipped ? equal.right() : equal.left();
        Expression value = flipped ? equal.left() : equal.right();
        if (value.deterministic()
            && value.references().subsetOf(list.outputSet())
            && wanted.remove(relation.column(column))) {
          keys.put(column, value);
        }
      }
    }
    return wanted.isEmpty() ? keys : Map.of();
  }

  /**
   * The list's keys as a condition, if its rows are on the driver, and otherwise null. Dynamic
   * pruning cannot serve such a list, because Spark evaluates and removes any filter on it.
   */
  private static @Nullable Expression listedKeys(
      LogicalPlan list, Map<Expression, Expression> keys) {
    if (!(Trees.source(list) instanceof LocalRelation local)) {
      return null;
    }
    List<Attribute> columns = Trees.list(local, 0, Attribute.class);
    List<InternalRow> rows = Trees.list(local, 1, InternalRow.class);
    if (rows.isEmpty() || rows.size() > MAX_LISTED_KEYS) {
      return null;
    }
    List<Expression> tested = new ArrayList<>();
    List<List<Literal>> values = new ArrayList<>();
    for (Map.Entry<Expression, Expression> key : keys.entrySet()) {
      int at = columns.stream().map(key.getValue()::semanticEquals).toList().indexOf(true);
      if (at < 0) {
        return null;
      }
      DataType type = key.getValue().dataType();
      tested.add(key.getKey());
      values.add(rows.stream().map(row -> new Literal(row.get(at, type), type)).toList());
    }
    if (tested.size() == 1) {
      return Trees.create(In.class, tested.get(0), Trees.sequence(values.get(0)));
    }
    List<Expression> choices = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      List<Expression> parts = new ArrayList<>();
      for (int i = 0; i < tested.size(); i++) {
        parts.add(new EqualTo(tested.get(i), values.get(i).get(row)));
      }
      choices.add(balanced(parts, And::new));
    }
    return balanced(choices, Or::new);
  }

  /**
   * The plan with the condition directly above the table, or null if it cannot be pushed so far.
   */
  private static @Nullable LogicalPlan filtered(
      LogicalPlan plan, Relation relation, Expression condition) {
    LogicalPlan pushed = pushedDown(new Filter(condition, plan), same -> same);
    boolean arrived =
        Trees.find(pushed, Filter.class).stream()
            .filter(filter -> filter.child().equals(relation.node()))
            .anyMatch(
                filter ->
                    Trees.conjuncts(filter.condition()).containsAll(Trees.conjuncts(condition)));
    return arrived ? pushed : null;
  }

  /** Pushes a filter as far down as Spark's own rule takes it. */
  private static LogicalPlan pushedDown(Filter filter, UnaryOperator<LogicalPlan> afterEachStep) {
    LogicalPlan pushed = filter;
    for (int pass = 0; pass < SQLConf.get().optimizerMaxIterations(); pass++) {
      LogicalPlan before = pushed;
      pushed = afterEachStep.apply(PushDownPredicates$.MODULE$.apply(before));
      if (pushed.fastEquals(before)) {
        break;
      }
    }
    return pushed;
  }

  private static Expression balanced(List<Expression> parts, BinaryOperator<Expression> join) {
    int half = parts.size() / 2;
    return half == 0
        ? parts.get(0)
        : join.apply(
            balanced(parts.subList(0, half), join),
            balanced(parts.subList(half, parts.size()), join));
  }
}
