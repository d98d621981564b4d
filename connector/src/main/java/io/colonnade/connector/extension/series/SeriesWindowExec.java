package io.colonnade.connector.extension.series;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.series.Code.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Computes window functions over partitions whose rows are adjacent and in order. A row waits in a
 * buffer until the rows that it needs have arrived, and stays while later rows need it.
 */
public final class SeriesWindowExec extends SeriesExec {
  private static final long serialVersionUID = 1;

  /** How the window's order relates to the input's. */
  public enum Direction {
    FORWARD,
    /** The order is the opposite, and there are only lags and leads, which change places. */
    MIRRORED,
    /** The order is the opposite, so each partition is gathered and then read from its end. */
    BACKWARD
  }

  /**
   * @param calls what {@link #prepare} gave
   * @param boundaries attributes of the input. A partition ends where one of them changes
   * @param order the window's sort orders, which are of attributes
   */
  public SeriesWindowExec(
      SparkPlan child,
      scala.collection.Seq<?> calls,
      scala.collection.Seq<?> boundaries,
      scala.collection.Seq<?> order,
      Direction direction) {
    super(child, calls, boundaries, order, direction);
  }

  /** A column of a window in the form that this operator takes, or null if it takes none. */
  public static @Nullable Expression prepare(Expression column, List<SortOrder> order) {
    if (!(column instanceof Alias alias && alias.child() instanceof WindowExpression call)) {
      return null;
    }
    Expression function = call.windowFunction();
    if (function instanceof FrameLessOffsetWindowFunction offset) {
      return OffsetCode.takes(offset) ? alias : null;
    }
    Expression prepared = FrameCode.takes(call, order) ? AggregateCode.prepare(function) : null;
    return prepared == null ? null : Trees.mapChildren(alias, old -> Trees.copy(old, prepared));
  }

  private List<Alias> calls() {
    return Trees.list(this, 1, Alias.class);
  }

  private List<Attribute> boundaries() {
    return Trees.list(this, 2, Attribute.class);
  }

  private Direction direction() {
    return (Direction) productElement(4);
  }

  @Override
  public Seq<Attribute> output() {
    List<Attribute> output = Trees.output(child);
    calls().forEach(call -> output.add(call.toAttribute()));
    return Trees.sequence(output);
  }

  @Override
  boolean keepsOrderOf(Expression column) {
    return direction() != Direction.BACKWARD
        || boundaries().stream().anyMatch(column::semanticEquals);
  }

  @Override
  public AttributeSet usedInputs() {
    return child.outputSet();
  }

  @Override
  Generated generate(Code code) {
    return new Partitions(code);
  }

  private final class Partitions implements Generated {
    private final Code code;
    private final List<Attribute> columns = Trees.output(child);
    private final List<Attribute> boundaries = boundaries();
    private final boolean backward = direction() == Direction.BACKWARD;
    private final List<WindowCall> calls = new ArrayList<>();
    private final Attribute firstRow =
        Trees.create(
            AttributeReference.class,
            "first row",
            DataTypes.LongType,
            false,
            Metadata.empty(),
            NamedExpression.newExprId(),
            Trees.sequence(List.of()));
    private final GroupChange change;
    private final BufferCode rows;
    private final BufferCode partitions;
    private final String cursor;

    /** Whether a row may have to wait. If not, only the calls' inputs are buffered. */
    private final boolean delays;

    /** Computes the calls for the cursor's row, or returns false if it needs more rows. */
    private final String compute;

    /** Passes the cursor's row on, if rows wait. */
    private final String emit;

    Partitions(Code code) {
      this.code = code;
      List<SortOrder> order = Trees.list(SeriesWindowExec.this, 3, SortOrder.class);
      for (Alias alias : calls()) {
        WindowExpression call = (WindowExpression) alias.child();
        calls.add(
            call.windowFunction() instanceof FrameLessOffsetWindowFunction offset
                ? new OffsetCode(code, offset, direction() == Direction.MIRRORED)
                : new FrameCode(code, call, order, conf().sessionLocalTimeZone()));
      }
      delays = backward || calls.stream().anyMatch(WindowCall::looksAhead);
      List<Attribute> waiting = new ArrayList<>(delays ? columns : List.of());
      waiting.removeIf(column -> boundaries.stream().anyMatch(column::semanticEquals));
      List<Attribute> buffered = new ArrayList<>(waiting);
      calls.forEach(call -> buffered.addAll(call.inputs()));
      rows = new BufferCode(code, Code.inputs(buffered));
      List<Attribute> keys = delays ? Code.inputs(boundaries) : List.of();
      partitions = new BufferCode(code, Stream.concat(Stream.of(firstRow), keys.stream()).toList());
      change = new GroupChange(code, boundaries.stream().map(Attribute::dataType).toList());
      String type = WindowCursor.class.getName();
      cursor = code.field(type, "new %s(%s, %s)".formatted(type, rows.name, partitions.name));

      StringBuilder enter = new StringBuilder();
      Map<ExprId, Value> row = partitions.read(cursor + ".partition", keys, enter);
      for (Attribute key : keys) {
        Value field = code.field(key.dataType());
        enter.append(field.assign(Code.valueOf(key, row)));
        row.put(key.exprId(), field);
      }
      StringJoiner ready = new StringJoiner(" && ").add(backward ? cursor + ".complete" : "true");
      for (WindowCall call : calls) {
        enter.append(call.enter(cursor));
        ready.add(code.method("boolean", "call", "", call.compute(cursor, this::read)) + "()");
      }
      String body = "if (%s.entersPartition()) %s();\nreturn %s;";
      String entered = code.method("void", "enter", "", enter);
      compute = code.method("boolean", "compute", "", body.formatted(cursor, entered, ready));

      StringBuilder out = new StringBuilder();
      row.putAll(read(cursor + ".row", Code.inputs(waiting), out));
      emit = delays ? code.method("void", "emit", "", out.append(pass(row))) : "";
    }

    private Map<ExprId, Value> read(String row, List<Attribute> wanted, StringBuilder out) {
      return rows.read(backward ? cursor + ".mirror(" + row + ")" : row, wanted, out);
    }

    /** Moves the cursor on, and passes the row on with its results. */
    private String pass(Map<ExprId, Value> row) {
      List<Value> output = new ArrayList<>();
      columns.forEach(column -> output.add(Code.valueOf(column, row)));
      String oldest = cursor + (backward ? ".start" : ".row");
      for (WindowCall call : calls) {
        output.add(call.result());
        oldest = "java.lang.Math.min(%s, %s)".formatted(oldest, call.oldest(cursor));
      }
      return "if ((++%s.row & 63L) == 0L) %s.release(%s);\n%s"
          .formatted(cursor, rows.name, oldest, give(code, output));
    }

    @Override
    public String take(Map<ExprId, ExprCode> input) {
      StringBuilder out = new StringBuilder();
      Map<ExprId, Value> row = evaluate(code, columns, input, out);
      row.put(firstRow.exprId(), new Value(DataTypes.LongType, "false", rows.name + ".size()"));
      List<Value> keys = boundaries.stream().map(key -> Code.valueOf(key, row)).toList();
      out.append(change.onChange(keys, "", partitions.add(row))).append(rows.add(row));
      out.append(
          delays ? "if (%s()) %s();".formatted(compute, emit) : compute + "();\n" + pass(row));
      return out.toString();
    }

    @Override
    public String drain() {
      return !delays
          ? ""
          : "%s.exhausted = true;\nwhile (%1$s.row < %s.size()) {\n%s();\n%s();\n%s\n}\n"
              .formatted(cursor, rows.name, compute, emit, shouldStopCheckCode());
    }
  }
}
