package io.colonnade.jobs.series;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.catalyst.UnaryNode;
import io.colonnade.connector.read.PartitionOrder;
import io.colonnade.connector.read.RunRowsExec;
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
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Runs a {@link FoldSeries}. */
public final class FoldSeriesExec extends UnaryNode {
  private static final long serialVersionUID = 1;

  @SuppressWarnings("serial") // Scala's lists are serializable.
  private final Seq<Attribute> inputs;

  @SuppressWarnings("serial")
  private final Seq<Attribute> results;

  private final SeriesFunction function;
  private final ZoneId zone;

  /** The order that the child has by itself. If it is unknown, Spark shuffles and sorts. */
  private final PartitionOrder order;

  public FoldSeriesExec(
      SparkPlan child,
      Seq<Attribute> inputs,
      Seq<Attribute> results,
      SeriesFunction function,
      ZoneId zone,
      PartitionOrder order) {
    super(child, inputs, results, function, zone, order);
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
    SparkPlan batches = RunRowsExec.batchesOf(child);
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
}
