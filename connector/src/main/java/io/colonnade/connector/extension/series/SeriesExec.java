package io.colonnade.connector.extension.series;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.catalyst.UnaryNode;
import io.colonnade.connector.extension.series.Code.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * An operator that exists only as generated code. It gives at most one row for each row that it
 * takes, and the rest one at a time after the input has ended, so Spark need not copy its rows.
 */
public abstract class SeriesExec extends UnaryNode implements CodegenSupport {
  private static final long serialVersionUID = 1;

  /** The default of {@code spark.sql.codegen.hugeMethodLimit}, which is the JVM's own limit. */
  private static final int LONGEST_METHOD = 65_535;

  private transient @Nullable CodegenSupport parent;
  private transient @Nullable Generated generated;

  /** Whether this is the copy that runs in a stage of its own. */
  private boolean alone;

  /** One generation of an operator's code. */
  interface Generated {
    /** Takes a row, whose columns Spark has not evaluated yet. */
    String take(Map<ExprId, ExprCode> row);

    /** Runs after the input has ended, and again each time that the stage is resumed. */
    String drain();
  }

  SeriesExec(SparkPlan child, Object... arguments) {
    super(child, arguments);
  }

  /** Whether Spark will generate code for an operator with this input or output. */
  public static boolean fits(StructType columns) {
    SQLConf settings = SQLConf.get();
    return settings.wholeStageEnabled()
        && settings.hugeMethodLimit() >= LONGEST_METHOD
        && !settings
            .getConfString("spark.sql.codegen.factoryMode", "FALLBACK")
            .equalsIgnoreCase("NO_CODEGEN")
        && !WholeStageCodegenExec.isTooManyFields(settings, columns);
  }

  abstract Generated generate(Code code);

  /** Whether the output is still sorted by one of the input's sort columns. */
  abstract boolean keepsOrderOf(Expression column);

  /** The code that passes a row on. */
  final String give(Code code, List<Value> row) {
    StringBuilder out = new StringBuilder();
    List<ExprCode> locals = row.stream().map(value -> code.local(value, out).forSpark()).toList();
    return out.append(Trees.call(this, "consume", code.context, Trees.sequence(locals), null))
        .toString();
  }

  /** Evaluates some columns of the input row. */
  static Map<ExprId, Value> evaluate(
      Code code, List<Attribute> columns, Map<ExprId, ExprCode> row, StringBuilder out) {
    Map<ExprId, Value> values = new HashMap<>();
    for (Attribute column : columns) {
      values.computeIfAbsent(
          column.exprId(),
          id -> code.run(Objects.requireNonNull(row.get(id)), column.dataType(), out));
    }
    return values;
  }

  @Override
  public final String doProduce(CodegenContext context) {
    Generated code = generate(new Code(context));
    generated = code;
    return ((CodegenSupport) child).produce(context, this) + "\n" + code.drain();
  }

  @Override
  public final String doConsume(
      CodegenContext context, scala.collection.Seq<ExprCode> input, ExprCode unsafeRow) {
    List<Attribute> columns = Trees.output(child);
    List<ExprCode> values = Trees.list(input, ExprCode.class);
    Map<ExprId, ExprCode> row = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      row.put(columns.get(i).exprId(), values.get(i));
    }
    return Objects.requireNonNull(generated).take(row);
  }

  /** The same for Scala 2.13. */
  public final String doConsume(CodegenContext context, Seq<ExprCode> input, ExprCode unsafeRow) {
    return doConsume(context, (scala.collection.Seq<ExprCode>) input, unsafeRow);
  }

  @Override
  @SuppressWarnings("unchecked")
  public final Seq<RDD<InternalRow>> inputRDDs() {
    return (Seq<RDD<InternalRow>>)
        (Seq<?>) Trees.sequence(Trees.list(Trees.call(child, "inputRDDs"), Object.class));
  }

  /** Spark calls this if it could not compile the whole stage. */
  @Override
  public final RDD<InternalRow> doExecute() {
    if (alone) {
      throw new IllegalStateException(
          "Cannot compile %s. Set spark.sql.codegen.wholeStage=false to run the query without it"
              .formatted(nodeName()));
    }
    SeriesExec copy = (SeriesExec) Trees.copy(this, new InputAdapter(child));
    copy.alone = true;
    return new WholeStageCodegenExec(copy, 0).execute();
  }

  @Override
  public final Partitioning outputPartitioning() {
    Partitioning input = child.outputPartitioning();
    return input instanceof Expression keyed && !keyed.references().subsetOf(outputSet())
        ? new UnknownPartitioning(input.numPartitions())
        : input;
  }

  @Override
  public final Seq<SortOrder> outputOrdering() {
    return Trees.sequence(
        Trees.list(Trees.call(child, "outputOrdering"), SortOrder.class).stream()
            .takeWhile(key -> keepsOrderOf(key.child()))
            .toList());
  }

  @Override
  public final @Nullable CodegenSupport parent() {
    return parent;
  }

  @Override
  public final void parent_$eq(CodegenSupport consumer) {
    parent = consumer;
  }
}
