package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.LookupJoinExec.Kind;
import io.colonnade.connector.read.ColonnadeScan;
import io.colonnade.connector.read.LookupTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Cast$;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys$;
import org.apache.spark.sql.catalyst.planning.PhysicalOperation$;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product;

/**
 * A join that could look up the keys of one side, called the list, in the table on its other side.
 */
final class LookupJoin {
  private final Join join;
  private final boolean tableIsRight;
  private final Kind kind;
  private final DataSourceV2ScanRelation relation;
  private final LookupTable table;
  private final List<Expression> columns;
  private final List<Expression> filters;
  private final List<Expression> listKeys;
  private final List<Expression> tableKeys;
  private final @Nullable Expression condition;
  private final List<Expression> lookedUp = new ArrayList<>();

  /**
   * Takes the results of two of Spark's extractors.
   *
   * @param equi the join's type, left keys, right keys and other condition
   * @param side the table side's columns and filters, and the plan under them
   */
  private LookupJoin(
      Join join, boolean tableIsRight, Kind kind, LookupTable table, Product equi, Product side) {
    this.join = join;
    this.tableIsRight = tableIsRight;
    this.kind = kind;
    this.table = table;
    relation = (DataSourceV2ScanRelation) side.productElement(2);
    columns = Trees.list(side.productElement(0), Expression.class);
    filters = Trees.list(side.productElement(1), Expression.class);
    listKeys = Trees.list(equi.productElement(tableIsRight ? 1 : 2), Expression.class);
    tableKeys = Trees.list(equi.productElement(tableIsRight ? 2 : 1), Expression.class);
    Option<?> other = (Option<?>) equi.productElement(3);
    condition = other.isEmpty() ? null : (Expression) other.get();
    for (String column : table.keyColumns()) {
      Expression value = valueFor(column);
      if (value == null) {
        break;
      }
      lookedUp.add(value);
    }
  }

  /** Null if that side of the join cannot be looked up. */
  static @Nullable LookupJoin of(Join join, boolean tableIsRight) {
    LogicalPlan plan = tableIsRight ? join.right() : join.left();
    Kind kind = kind(join.joinType(), tableIsRight);
    if (kind == null
        || !(Trees.source(plan) instanceof DataSourceV2ScanRelation relation
            && relation.scan() instanceof ColonnadeScan scan)) {
      return null;
    }
    Option<? extends Product> equi = ExtractEquiJoinKeys$.MODULE$.unapply(join);
    Product side = PhysicalOperation$.MODULE$.unapply(plan).get();
    LookupTable table = LookupTable.of(scan);
    if (table == null || equi.isEmpty() || !relation.equals(side.productElement(2))) {
      return null;
    }
    LookupJoin lookups = new LookupJoin(join, tableIsRight, kind, table, equi.get(), side);
    return lookups.isPossible() ? lookups : null;
  }

  LogicalPlan list() {
    return tableIsRight ? join.left() : join.right();
  }

  LookupTable table() {
    return table;
  }

  ColonnadeScan scan() {
    return (ColonnadeScan) relation.scan();
  }

  boolean tableIsRight() {
    return tableIsRight;
  }

  /** Whether equal keys of the list must meet in one task. */
  boolean needsShuffle() {
    return kind == Kind.TABLE_SEMI;
  }

  boolean usesClustering() {
    return lookedUp.size() > table.partitionKeyColumns();
  }

  boolean readsWholePartitions() {
    return !usesClustering() && !needsAnyRow();
  }

  /** Whether Spark would pass the scan the keys of a list that it broadcasts. */
  boolean isPruned() {
    return filters.stream().anyMatch(DynamicPruning.class::isInstance);
  }

  /** For {@code tasks}, see {@link LookupJoinExec}. */
  LookupJoinExec plan(SparkPlan list, int tasks) {
    List<Attribute> stored = Trees.output(relation);
    LookupScanExec scan =
        new LookupScanExec(
            scan(),
            Trees.sequence(Trees.output(tableIsRight ? join.right() : join.left())),
            Trees.sequence(LookupJoinExec.bind(filters, stored)),
            Trees.sequence(
                LookupJoinExec.bind(columns.stream().map(LookupJoin::unaliased).toList(), stored)),
            lookedUp.size(),
            needsAnyRow());
    LookupJoinExec planned =
        new LookupJoinExec(
            list,
            scan,
            kind,
            Trees.sequence(Trees.output(join)),
            Trees.sequence(listKeys),
            Trees.sequence(tableKeys),
            condition == null ? new Literal(true, DataTypes.BooleanType) : condition,
            Trees.sequence(lookedUp),
            tasks);
    // Spark asks for these later, when a failure could no longer be caught.
    planned.requiredChildDistribution();
    planned.requiredChildOrdering();
    return planned;
  }

  private static @Nullable Kind kind(JoinType type, boolean tableIsRight) {
    if (type instanceof InnerLike) {
      return Kind.INNER;
    } else if (!tableIsRight) {
      return type instanceof RightOuter$
          ? Kind.OUTER
          : type instanceof LeftSemi$ ? Kind.TABLE_SEMI : null;
    } else if (type instanceof LeftOuter$) {
      return Kind.OUTER;
    } else if (type instanceof ExistenceJoin) {
      return Kind.EXISTENCE;
    }
    return type instanceof LeftSemi$ ? Kind.SEMI : type instanceof LeftAnti$ ? Kind.ANTI : null;
  }

  private boolean isPossible() {
    boolean alreadyBroadcast =
        list() instanceof LogicalQueryStage stage
            && stage.physicalPlan() instanceof BroadcastQueryStageExec;
    return lookedUp.size() >= table.partitionKeyColumns()
        && !alreadyBroadcast
        && (kind != Kind.TABLE_SEMI || (condition == null && !join.isStreaming()))
        && Stream.of(columns, filters, listKeys, tableKeys)
            .flatMap(List::stream)
            .allMatch(Expression::deterministic)
        && (condition == null || condition.deterministic())
        && Stream.concat(listKeys.stream(), tableKeys.stream())
            .allMatch(key -> isHashable(key.dataType()));
  }

  /** Whether the join asks only if a partition has a row. */
  private boolean needsAnyRow() {
    return (kind == Kind.SEMI || kind == Kind.ANTI || kind == Kind.EXISTENCE)
        && condition == null
        && tableKeys.size() == table.partitionKeyColumns()
        && filters.stream().allMatch(DynamicPruning.class::isInstance);
  }

  /** The value that a matching row has in a column, bound to a row of the list's keys, or null. */
  private @Nullable Expression valueFor(String name) {
    for (int i = 0; i < tableKeys.size(); i++) {
      Expression key = withoutWidening(projected(withoutWidening(tableKeys.get(i))));
      if (key instanceof Attribute column && column.name().equals(name)) {
        Expression value = new BoundReference(i, listKeys.get(i).dataType(), false);
        return value.dataType().equals(column.dataType())
            ? value
            : new Cast(value, column.dataType(), Option.empty(), EvalMode.TRY());
      }
    }
    return null;
  }

  /** What a column of the table's side is in terms of the scan. Anything else stays as it is. */
  private Expression projected(Expression key) {
    for (Expression column : columns) {
      if (key instanceof Attribute wanted
          && ((NamedExpression) column).exprId().equals(wanted.exprId())) {
        return unaliased(column);
      }
    }
    return key;
  }

  private static Expression unaliased(Expression column) {
    return column instanceof Alias alias ? alias.child() : column;
  }

  /**
   * Only a cast that keeps different values different can be undone. The text keys '1' and '01' are
   * both the number 1, so a join on that number is a scan.
   */
  private static Expression withoutWidening(Expression key) {
    return key instanceof Cast cast
            && cast.child().dataType() instanceof IntegralType
            && (cast.dataType() instanceof IntegralType || cast.dataType() instanceof DecimalType)
            && Cast$.MODULE$.canUpCast(cast.child().dataType(), cast.dataType())
        ? withoutWidening(cast.child())
        : key;
  }

  /** Whether equal values have equal bytes. Spark has normalized floating-point keys by now. */
  private static boolean isHashable(DataType type) {
    return type instanceof StringType
        ? type.equals(DataTypes.StringType)
        : type instanceof AtomicType;
  }
}
