package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.PlanNode;
import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.read.ColonnadeScan;
import io.colonnade.connector.read.LookupTable;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics$;
import scala.collection.immutable.Map$;
import scala.collection.immutable.Seq;

/**
 * The table's side of a {@link LookupJoinExec}, which reads it by keys. It is a leaf of its own
 * because a stream finds its sources' metrics by pairing the leaves of its two plans.
 */
public final class LookupScanExec extends PlanNode {
  static final String ROWS = "numOutputRows";

  private static final long serialVersionUID = 1;

  /** Generated code can take a whole plan to the executors, where this is not needed. */
  private final transient ColonnadeScan scan;

  private final Seq<Attribute> output;
  private final Seq<Expression> filters;
  private final Seq<Expression> columns;
  private final int keyColumns;
  private final boolean anyRow;
  private final HashMap<String, SQLMetric> counted = new HashMap<>();

  /**
   * Spark copies a node through its public constructor.
   *
   * @param filters those that the scan left to Spark, bound to its rows
   * @param columns the expressions for {@code output}, bound likewise
   * @param keyColumns how many columns of the primary key are looked up
   * @param anyRow whether one row of each partition is enough
   */
  public LookupScanExec(
      ColonnadeScan scan,
      scala.collection.Seq<Attribute> output,
      scala.collection.Seq<Expression> filters,
      scala.collection.Seq<Expression> columns,
      int keyColumns,
      boolean anyRow) {
    this.scan = scan;
    this.output = immutable(output);
    this.filters = immutable(filters);
    this.columns = immutable(columns);
    this.keyColumns = keyColumns;
    this.anyRow = anyRow;
  }

  /** What a task needs to read this side. */
  record Source(
      LookupTable.KeyReaders readers,
      List<Expression> filters,
      List<Expression> columns,
      Map<String, SQLMetric> metrics)
      implements Serializable {}

  LookupTable table() {
    return Objects.requireNonNull(LookupTable.of(scan));
  }

  /**
   * Runs the subqueries of the filters. Dynamic pruning only repeats a join, and is not evaluated.
   * It stays among the filters because an adaptive plan that goes back to a scan can use only the
   * subqueries that its first plan had.
   */
  Source source() {
    prepare();
    waitForSubqueries();
    return new Source(
        table().plan(keyColumns, anyRow),
        Trees.list(filters, Expression.class).stream()
            .filter(filter -> !(filter instanceof DynamicPruning))
            .toList(),
        Trees.list(columns, Expression.class),
        counted());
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
  public RDD<InternalRow> doExecute() {
    throw new UnsupportedOperationException("Only a lookup join reads this node");
  }

  @Override
  @SuppressWarnings("unchecked")
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    Object metrics = Map$.MODULE$.empty();
    for (Map.Entry<String, SQLMetric> metric : counted().entrySet()) {
      metrics = Trees.call(metrics, "updated", metric.getKey(), metric.getValue());
    }
    return (scala.collection.immutable.Map<String, SQLMetric>) metrics;
  }

  @Override
  public String argString(int maxFields) {
    LookupTable table = table();
    return "%s %s, lookup by: %s%s"
        .formatted(
            Trees.list(output, Attribute.class),
            table.describe(),
            table.keyColumns().subList(0, keyColumns),
            anyRow ? ", rows of each partition: first 1" : "");
  }

  @Override
  protected List<Object> arguments() {
    return Arrays.asList(scan, output, filters, columns, keyColumns, anyRow);
  }

  private synchronized Map<String, SQLMetric> counted() {
    if (counted.isEmpty()) {
      counted.put(ROWS, SQLMetrics$.MODULE$.createMetric(sparkContext(), "number of output rows"));
      for (CustomMetric metric : scan.supportedCustomMetrics()) {
        counted.put(
            metric.name(), SQLMetrics$.MODULE$.createV2CustomMetric(sparkContext(), metric));
      }
    }
    return counted;
  }
}
