package io.colonnade.jobs.series;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.read.PartitionOrder;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Runs a {@link FoldSeries}. */
public final class FoldSeriesExec extends SparkPlan {
  private static final long serialVersionUID = 1;

  private final SparkPlan child;

  @SuppressWarnings("serial") // Scala's lists are serializable.
  private final Seq<Attribute> inputs;

  @SuppressWarnings("serial")
  private final Seq<Attribute> results;

  private final SeriesFunction function;
  private final ZoneId zone;

  /** The order that the child has by itself. If it is unknown, Spark shuffles and sorts. */
  private final PartitionOrder order;

  /** Spark copies a node through its public constructor. */
  public FoldSeriesExec(
      SparkPlan child,
      Seq<Attribute> inputs,
      Seq<Attribute> results,
      SeriesFunction function,
      ZoneId zone,
      PartitionOrder order) {
    this.child = child;
    this.inputs = inputs;
    this.results = results;
    this.function = function;
    this.zone = zone;
    this.order = order;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<Attribute> wanted = Trees.list(inputs, Attribute.class);
    List<Attribute> offered = Trees.output(child);
    SeriesReader.Columns columns =
        new SeriesReader.Columns(
            wanted.stream()
                .mapToInt(
                    input ->
                        offered.stream().map(Attribute::exprId).toList().indexOf(input.exprId()))
                .toArray(),
            wanted.get(0).dataType(),
            wanted.get(2).dataType());
    FoldedRows.Task task =
        new FoldedRows.Task(function, zone, order == PartitionOrder.DESCENDING, schema());
    SparkPlan batches = columnar(child);
    return batches == null
        ? child
            .execute()
            .toJavaRDD()
            .mapPartitions(rows -> task.run(new SeriesReader.OfRows(columns, rows)))
            .rdd()
        : batches
            .executeColumnar()
            .toJavaRDD()
            .mapPartitions(input -> task.run(new SeriesReader.OfBatches(columns, input)))
            .rdd();
  }

  /** The batches that a plan does nothing but turn into rows, if that is what it does. */
  private static @Nullable SparkPlan columnar(SparkPlan plan) {
    return plan instanceof WholeStageCodegenExec stage
        ? columnar(stage.child())
        : plan instanceof ColumnarToRowExec conversion ? conversion.child() : null;
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    Seq<Attribute> key = Trees.sequence(Trees.list(inputs, Attribute.class).subList(0, 1));
    Distribution required =
        order == PartitionOrder.UNKNOWN
            ? Trees.create(ClusteredDistribution.class, key, false, scala.Option.empty())
            : UnspecifiedDistribution$.MODULE$;
    return Trees.sequence(List.of(required));
  }

  @Override
  public Seq<scala.collection.Seq<SortOrder>> requiredChildOrdering() {
    List<SortOrder> keyAndTime =
        Trees.list(inputs, Attribute.class).stream()
            .limit(order == PartitionOrder.UNKNOWN ? 2 : 0)
            .map(
                column ->
                    Trees.create(
                        SortOrder.class,
                        column,
                        Ascending$.MODULE$,
                        NullsFirst$.MODULE$,
                        Trees.sequence(List.of())))
            .toList();
    return Trees.sequence(List.of(Trees.sequence(keyAndTime)));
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
  public Seq<SparkPlan> children() {
    return Trees.sequence(List.of(child));
  }

  @Override
  public SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
    SparkPlan other = Trees.list(children, SparkPlan.class).get(0);
    return new FoldSeriesExec(other, inputs, results, function, zone, order);
  }

  /** The same for Scala 2.13. */
  public TreeNode<SparkPlan> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<SparkPlan>) children);
  }

  private List<Object> arguments() {
    return List.of(child, inputs, results, function, zone, order);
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
    return other instanceof FoldSeriesExec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FoldSeriesExec that && arguments().equals(that.arguments());
  }

  @Override
  public int hashCode() {
    return arguments().hashCode();
  }
}
