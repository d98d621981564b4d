package io.colonnade.connector.extension.series;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.series.Code.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.SizeBasedWindowFunction;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/**
 * The code of an aggregate over a frame. The function's state always covers the rows from {@code
 * low} up to {@code high}, and both only move forward. When a row leaves, the state is computed
 * again from the rest, as in Spark, unless {@link #remove} can give the same bits without that.
 */
final class FrameCode implements WindowCall {
  /** A double holds the sum of this many ints exactly. */
  private static final int EXACT_INTS = 1 << 22;

  private final Code code;
  private final Expression call;
  private final AggregateCode function;
  private final FrameEdge lower;
  private final FrameEdge upper;
  private final String low;
  private final String high;

  /** Whether the state has changed since the result was set. */
  private final String changed;

  /** The last row that added a value. */
  private final String newest;

  FrameCode(Code code, WindowExpression window, List<SortOrder> order, String zone) {
    this.code = code;
    call = window.windowFunction();
    function = new AggregateCode(code, call, false);
    SpecifiedWindowFrame frame = (SpecifiedWindowFrame) window.windowSpec().frameSpecification();
    lower = new FrameEdge(code, frame, frame.lower(), order, zone);
    upper = new FrameEdge(code, frame, frame.upper(), order, zone);
    low = code.field("long", "0L");
    high = code.field("long", "0L");
    changed = code.field("boolean", "false");
    newest = code.field("long", "0L");
  }

  static boolean takes(WindowExpression window, List<SortOrder> order) {
    Expression function = window.windowFunction();
    // Spark has frames of its own for nth_value, which its optimizer also puts in place of first.
    boolean laterValue =
        function instanceof NthValue nth
            && !(nth.offset() instanceof Literal offset && Objects.equals(offset.value(), 1));
    return !laterValue
        && !(function instanceof SizeBasedWindowFunction)
        && window.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
        && FrameEdge.takes(frame, frame.lower(), order)
        && FrameEdge.takes(frame, frame.upper(), order);
  }

  @Override
  public List<Attribute> inputs() {
    return Code.inputs(
        Stream.of(function.inputs, lower.inputs(), upper.inputs()).flatMap(List::stream).toList());
  }

  @Override
  public boolean looksAhead() {
    return !upper.isBehind();
  }

  @Override
  public String enter(String cursor) {
    return "%s = %s = %s.start;\n%s = true;\n".formatted(low, high, cursor, changed)
        + function.initialize();
  }

  @Override
  public String compute(String cursor, Rows rows) {
    StringBuilder out = new StringBuilder();
    List<Attribute> sorted = lower.isByNumber() ? upper.inputs() : lower.inputs();
    Map<ExprId, Value> current = rows.read(cursor + ".row", sorted, out);
    lower.locate(current, out);
    upper.locate(current, out);
    if (!lower.isUnbounded()) {
      dropRows(cursor, rows, out);
    }
    addRows(cursor, rows, out);
    return out.append(
            "if (%s) {\n%1$s = false;\n%s}\nreturn true;".formatted(changed, function.finish()))
        .toString();
  }

  private void dropRows(String cursor, Rows rows, StringBuilder out) {
    out.append("boolean stale = false;\nfor (; %s < %s; %1$s++) {\n".formatted(low, high));
    Map<ExprId, Value> leaving = rows.read(low, inputs(), out);
    String sign = lower.compare(cursor, low, leaving, out);
    out.append("if (%s >= 0) break;\n%s = true;\n".formatted(sign, changed));
    out.append("if (!stale) {\n%s\n}\n}\n".formatted(remove(leaving)));
    out.append("if (stale) {\n").append(function.initialize());
    out.append("for (long i = %s, end = %s; i < end; i++) {\n".formatted(low, high));
    Map<ExprId, Value> staying = rows.read("i", function.inputs, out);
    out.append(function.update(staying)).append("}\n}\n");
  }

  private void addRows(String cursor, Rows rows, StringBuilder out) {
    // Once it has a value, first() need not wait for the end of the partition.
    boolean stopsEarly =
        AggregateCode.function(call) instanceof First
            && upper.isUnbounded()
            && !lower.isUnbounded();
    String goesOn =
        stopsEarly
            ? "!" + function.state.get(1).name()
            : upper.isByNumber() && !upper.isUnbounded()
                ? upper.compare(cursor, high, Map.of(), out) + " <= 0"
                : "";
    out.append("for (; %s; %s++) {\n".formatted(goesOn, high));
    out.append(
        "if (%s == %s.end) {\nif (%2$s.complete) break;\nreturn false;\n}\n"
            .formatted(high, cursor));
    Map<ExprId, Value> row = rows.read(high, inputs(), out);
    if (!upper.isByNumber()) {
      String sign = upper.compare(cursor, high, row, out);
      out.append("if (%s > 0) break;\n".formatted(sign));
    }
    if (!lower.isUnbounded()) {
      String sign = lower.compare(cursor, high, row, out);
      out.append("if (%s < 0) {\n%s++;\ncontinue;\n}\n".formatted(sign, low));
      Attribute argument = argument();
      if (argument != null) {
        out.append(
            "if (!%s) %s = %s;\n".formatted(Code.valueOf(argument, row).isNull(), newest, high));
      }
    }
    out.append(function.update(row)).append("%s = true;\n}\n".formatted(changed));
  }

  /** Takes a row out of the state, or sets {@code stale}. */
  private String remove(Map<ExprId, Value> row) {
    Expression called = AggregateCode.function(call);
    Attribute argument = argument();
    if (argument == null) {
      boolean countsRows =
          isUnfiltered()
              && called instanceof Count
              && Trees.list(called, 0, Expression.class).stream()
                  .allMatch(part -> part instanceof Literal literal && literal.value() != null);
      return countsRows ? state(0) + "--;" : "stale = true;";
    }
    Value value = Code.valueOf(argument, row);
    boolean small = value.type() instanceof IntegralType && !(value.type() instanceof LongType);
    String step;
    if (called instanceof Count) {
      step = state(0) + "--;";
    } else if (called instanceof Sum && small && function.state.size() == 1) {
      step = "%s -= %s; stale = %s == %s;".formatted(state(0), value.name(), low, newest);
    } else if (called instanceof Average && small) {
      step =
          "%s -= %s; %s--; stale = %s - %s > %s;"
              .formatted(state(0), value.name(), state(1), high, low, EXACT_INTS);
    } else if (called instanceof Min || called instanceof Max) {
      step =
          "stale = %s == 0;".formatted(code.context.genComp(value.type(), value.name(), state(0)));
    } else if (called instanceof Last last && last.ignoreNulls()) {
      step = "stale = %s == %s;".formatted(low, newest);
    } else if (called instanceof First first && first.ignoreNulls()) {
      step = "stale = true;";
    } else {
      return "stale = true;";
    }
    return "if (!%s) { %s }".formatted(value.isNull(), step);
  }

  /** The function's argument, if it has just one and that is a column. */
  private @Nullable Attribute argument() {
    List<Expression> arguments =
        Trees.list(Trees.call(AggregateCode.function(call), "children"), Expression.class);
    return isUnfiltered() && arguments.size() == 1 && arguments.get(0) instanceof Attribute column
        ? column
        : null;
  }

  private boolean isUnfiltered() {
    return call instanceof AggregateExpression aggregate && aggregate.filter().isEmpty();
  }

  private String state(int index) {
    return function.state.get(index).name();
  }

  @Override
  public Value result() {
    return function.result;
  }

  @Override
  public String oldest(String cursor) {
    return lower.isUnbounded() ? high : low;
  }
}
