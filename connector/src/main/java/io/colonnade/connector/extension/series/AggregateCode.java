package io.colonnade.connector.extension.series;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.series.Code.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.jspecify.annotations.Nullable;

/**
 * The code of one aggregate function, whose state is in fields. Each step is a method of its own,
 * since Java does not compile long methods to machine code.
 */
final class AggregateCode {
  /** Larger calls stay with Spark, which can do without generated code if a method is too long. */
  private static final int MAX_NODES = 300;

  private static final int MAX_INPUTS = 60;

  private final Code code;

  /** The columns that {@link #update} needs. */
  final List<Attribute> inputs;

  /** The fields of Spark's buffer attributes. */
  final List<Value> state = new ArrayList<>();

  /** The field that {@link #finish} sets. */
  final Value result;

  private final String initialize;
  private final String update;
  private final String finish;

  /**
   * @param call what {@link #prepare} gave
   * @param merged whether to merge the state into an empty one at the end, as Spark's final
   *     aggregate does with a partial one. That can turn a variance into NaN
   */
  AggregateCode(Code code, Expression call, boolean merged) {
    this.code = code;
    inputs = Code.inputs(List.of(call));
    result = code.field(call.dataType());
    Map<ExprId, Value> row = new HashMap<>();
    StringJoiner parameters = new StringJoiner(", ");
    for (Attribute input : inputs) {
      Value value = code.names(input.dataType());
      row.put(input.exprId(), value);
      parameters.add("boolean %s, %s %s".formatted(value.isNull(), value.javaType(), value.name()));
    }
    Steps steps =
        call instanceof ExactPercentile percentile
            ? percentile(percentile, row)
            : declarative(call, row, merged);
    initialize = code.method("void", "initialize", "", steps.initialize);
    update = code.method("void", "update", parameters.toString(), steps.update);
    finish = code.method("void", "finish", "", steps.finish);
  }

  private record Steps(CharSequence initialize, CharSequence update, CharSequence finish) {}

  /** The call in the form that an operator holds it, or null if it has no code here. */
  static @Nullable Expression prepare(Expression call) {
    if (call instanceof AggregateExpression aggregate && aggregate.isDistinct()) {
      return null;
    } else if (!(function(call) instanceof DeclarativeAggregate function)) {
      Expression exact =
          call instanceof AggregateExpression aggregate ? ExactPercentile.of(aggregate) : null;
      return exact != null && hasCode(exact) ? exact : null;
    } else {
      boolean stepsHaveCode =
          Stream.concat(
                  Stream.of(function.evaluateExpression()),
                  expressions(function, "updateExpressions").stream())
              .allMatch(step -> Trees.find(step, CodegenFallback.class).isEmpty());
      return stepsHaveCode && hasCode(call) ? call : null;
    }
  }

  static boolean hasCode(Expression expression) {
    return Trees.find(expression, CodegenFallback.class).isEmpty()
        && Trees.find(expression, Expression.class).size() <= MAX_NODES
        && Code.inputs(List.of(expression)).size() <= MAX_INPUTS;
  }

  static Expression function(Expression call) {
    return call instanceof AggregateExpression aggregate ? aggregate.aggregateFunction() : call;
  }

  String initialize() {
    return initialize + "();\n";
  }

  String update(Map<ExprId, Value> row) {
    return inputs.stream()
        .map(input -> Code.valueOf(input, row))
        .map(value -> value.isNull() + ", " + value.name())
        .collect(Collectors.joining(", ", update + "(", ");\n"));
  }

  String finish() {
    return finish + "();\n";
  }

  private Steps declarative(Expression call, Map<ExprId, Value> row, boolean merged) {
    DeclarativeAggregate function = (DeclarativeAggregate) function(call);
    List<Expression> buffer = expressions(function, "aggBufferAttributes");
    buffer.forEach(attribute -> state.add(code.field(attribute.dataType())));
    bind(buffer, state, row);

    StringBuilder start = new StringBuilder();
    keep(evaluate(function, "initialValues", row, start), start);

    StringBuilder add = new StringBuilder();
    if (call instanceof AggregateExpression aggregate && aggregate.filter().isDefined()) {
      Value passes = code.evaluate(aggregate.filter().get(), row, add);
      add.append("if (%s || !%s) return;\n".formatted(passes.isNull(), passes.name()));
    }
    keep(evaluate(function, "updateExpressions", row, add), add);

    StringBuilder end = new StringBuilder();
    if (merged) {
      bind(expressions(function, "inputAggBufferAttributes"), state, row);
      bind(buffer, evaluate(function, "initialValues", row, end), row);
      bind(buffer, evaluate(function, "mergeExpressions", row, end), row);
    }
    Value value = code.evaluate(function.evaluateExpression(), row, end);
    return new Steps(start, add, end.append(result.assign(value)));
  }

  private Steps percentile(ExactPercentile call, Map<ExprId, Value> row) {
    DataType type = call.value().dataType();
    boolean floating = type instanceof FloatType || type instanceof DoubleType;
    String fractions = code.context.addReferenceObj("fractions", call.fractions(), "double[]");
    String name = ValueCounts.class.getName();
    String counts =
        code.field(
            name,
            "new %s(%s, %s, %s)".formatted(name, fractions, floating, ExactPercentile.WEIGHS_ENDS));
    StringBuilder add = new StringBuilder();
    Value value = code.evaluate(call.value(), row, add);
    add.append(
        "if (!%s) %s.%s(%s);"
            .formatted(value.isNull(), counts, floating ? "addFloating" : "add", value.name()));
    String all = counts + ".percentiles()";
    String shown =
        call.dataType() instanceof ArrayType
            ? "UnsafeArrayData.fromPrimitiveArray(" + all + ")"
            : all + "[0]";
    StringBuilder end = new StringBuilder();
    Value found = code.local(call.dataType(), counts + ".isEmpty()", shown, end);
    return new Steps(counts + ".clear();", add, end.append(result.assign(found)));
  }

  private List<Value> evaluate(
      DeclarativeAggregate function, String step, Map<ExprId, Value> row, StringBuilder out) {
    return expressions(function, step).stream().map(part -> code.evaluate(part, row, out)).toList();
  }

  private void keep(List<Value> values, StringBuilder out) {
    for (int i = 0; i < values.size(); i++) {
      out.append(code.keep(values.get(i), state.get(i)));
    }
  }

  private static void bind(
      List<Expression> attributes, List<Value> values, Map<ExprId, Value> row) {
    for (int i = 0; i < values.size(); i++) {
      row.put(((Attribute) attributes.get(i)).exprId(), values.get(i));
    }
  }

  private static List<Expression> expressions(DeclarativeAggregate function, String name) {
    return Trees.list(Trees.call(function, name), Expression.class);
  }
}
