package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.PlanNode;
import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.read.LookupRDD;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;
import scala.collection.immutable.Seq;

/** Joins the rows of one side, called the list, with those that their keys find in a table. */
public final class LookupJoinExec extends PlanNode {
  private static final long serialVersionUID = 1;

  /** Which rows the join gives. */
  public enum Kind {
    INNER,
    /** The pairs, and each row of the list that has no match. */
    OUTER,
    /** The list's rows that have a match. */
    SEMI,
    ANTI,
    /** Every row of the list, with whether it has a match. */
    EXISTENCE,
    /** The table's rows that have a match. The join has no condition but its keys. */
    TABLE_SEMI
  }

  private final SparkPlan list;
  private final SparkPlan table;
  private final Kind kind;
  private final Seq<Attribute> output;
  private final Seq<Expression> listKeys;
  private final Seq<Expression> tableKeys;
  private final Expression condition;
  private final Seq<Expression> lookedUp;
  private final int tasks;

  /**
   * Spark copies a node through its public constructor.
   *
   * @param table a {@link LookupScanExec}
   * @param lookedUp the values for the table's key columns, bound to a row of {@code listKeys}
   * @param tasks if positive, the list is shuffled by its keys and joined in this many tasks.
   *     Otherwise it is joined where it is
   */
  public LookupJoinExec(
      SparkPlan list,
      SparkPlan table,
      Kind kind,
      scala.collection.Seq<Attribute> output,
      scala.collection.Seq<Expression> listKeys,
      scala.collection.Seq<Expression> tableKeys,
      Expression condition,
      scala.collection.Seq<Expression> lookedUp,
      int tasks) {
    this.list = list;
    this.table = table;
    this.kind = kind;
    this.output = immutable(output);
    this.listKeys = immutable(listKeys);
    this.tableKeys = immutable(tableKeys);
    this.condition = condition;
    this.lookedUp = immutable(lookedUp);
    this.tasks = tasks;
  }

  /** Makes expressions refer to the positions of their columns in a row. */
  static List<Expression> bind(List<? extends Expression> expressions, List<Attribute> row) {
    List<?> ids = row.stream().map(Attribute::exprId).toList();
    return expressions.stream()
        .map(
            expression ->
                Trees.<Expression>replace(
                    expression,
                    part ->
                        part instanceof Attribute column
                            ? new BoundReference(
                                ids.indexOf(column.exprId()), column.dataType(), true)
                            : null))
        .toList();
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Partitioning outputPartitioning() {
    return tasks > 0 ? new UnknownPartitioning(tasks) : list.outputPartitioning();
  }

  /**
   * The number of partitions is fixed, or an adaptive plan would merge a short list into one task,
   * however much its keys find.
   */
  @Override
  public Seq<Distribution> requiredChildDistribution() {
    Distribution any = UnspecifiedDistribution$.MODULE$;
    Distribution ofList =
        tasks > 0
            ? Trees.create(
                ClusteredDistribution.class,
                listKeys,
                false,
                Option.apply(conf().numShufflePartitions()))
            : any;
    return Trees.sequence(List.of(ofList, any));
  }

  /** A row of the table may be given only once, so the list's repeats must be adjacent. */
  @Override
  public Seq<scala.collection.Seq<SortOrder>> requiredChildOrdering() {
    List<SortOrder> order = new ArrayList<>();
    if (kind == Kind.TABLE_SEMI) {
      for (Expression key : Trees.list(listKeys, Expression.class)) {
        order.add(
            Trees.create(
                SortOrder.class,
                key,
                Ascending$.MODULE$,
                NullsFirst$.MODULE$,
                Trees.sequence(List.of())));
      }
    }
    return Trees.sequence(List.of(Trees.sequence(order), Trees.sequence(List.<SortOrder>of())));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    LookupScanExec scan = (LookupScanExec) table;
    List<Attribute> pair = Trees.output(list);
    pair.addAll(Trees.output(table));
    List<Attribute> shown = Trees.list(output, Attribute.class);
    // An existence join's last column is its flag, which takes the place of the table's row.
    List<Expression> result = bind(shown, kind == Kind.EXISTENCE ? shown : pair);
    LookupJoinRows.Plan plan =
        new LookupJoinRows.Plan(
            kind,
            scan.source(),
            bind(Trees.list(listKeys, Expression.class), Trees.output(list)),
            bind(Trees.list(tableKeys, Expression.class), Trees.output(table)),
            Trees.list(lookedUp, Expression.class),
            bind(List.of(condition), pair).get(0),
            result);
    RDD<InternalRow> rows = list.execute();
    return new LookupRDD(
        tasks > 0 ? rows.toJavaRDD().coalesce(tasks).rdd() : rows,
        scan.table().snapshot(),
        (listed, task) -> new LookupJoinRows(plan, listed, task));
  }

  @Override
  public String argString(int maxFields) {
    return "%s, %s, %s%s"
        .formatted(
            Trees.list(listKeys, Expression.class),
            Trees.list(tableKeys, Expression.class),
            kind,
            condition.equals(new Literal(true, DataTypes.BooleanType)) ? "" : ", " + condition);
  }

  @Override
  protected List<Object> arguments() {
    return List.of(list, table, kind, output, listKeys, tableKeys, condition, lookedUp, tasks);
  }
}
