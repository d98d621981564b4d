package io.colonnade.connector.extension.series;

import io.colonnade.connector.catalyst.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection$;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;

/** Writes pieces of Java for an operator in a stage of Spark's generated code. */
final class Code {
  /** The names of the two variables that hold a SQL value. */
  record Value(DataType type, String isNull, String name) {
    String javaType() {
      return CodeGenerator.javaType(type);
    }

    ExprCode forSpark() {
      return ExprCode.apply(JavaCode.isNullVariable(isNull), JavaCode.variable(name, type));
    }

    String assign(Value source) {
      return "%s = %s; %s = %s;\n".formatted(isNull, source.isNull, name, source.name);
    }
  }

  final CodegenContext context;

  Code(CodegenContext context) {
    this.context = context;
  }

  /** Declares a field of the generated class, and returns its name. */
  String field(String javaType, String initial) {
    return context.addMutableState(
        javaType, "state", name -> name + " = " + initial + ";", true, true);
  }

  Value field(DataType type) {
    return new Value(
        type, field("boolean", "true"), field(CodeGenerator.javaType(type), absent(type)));
  }

  /** Declares a method of the generated class, and returns its name. */
  String method(String result, String purpose, String parameters, CharSequence body) {
    String name = context.freshName(purpose);
    return context.addNewFunction(
        name,
        "private %s %s(%s) throws java.io.IOException {\n%s\n}"
            .formatted(result, name, parameters, body),
        false);
  }

  /** Names for a local variable or a parameter. */
  Value names(DataType type) {
    return new Value(type, context.freshName("isNull"), context.freshName("value"));
  }

  /** Declares a local variable. The code of its value is not run if it is null. */
  Value local(DataType type, Object isNull, Object value, StringBuilder out) {
    Value local = names(type);
    out.append(
        "boolean %s = %s;\n%s %s = %s;\nif (!%1$s) { %4$s = %s; }\n"
            .formatted(local.isNull, isNull, local.javaType(), local.name, absent(type), value));
    return local;
  }

  Value local(Value source, StringBuilder out) {
    return local(source.type, source.isNull, source.name, out);
  }

  /** Runs code that Spark has generated, and gives its result. */
  Value run(ExprCode generated, DataType type, StringBuilder out) {
    out.append(generated.code()).append('\n');
    return local(type, generated.isNull(), generated.value(), out);
  }

  /** Evaluates an expression on the given values of its attributes. */
  Value evaluate(Expression expression, Map<ExprId, Value> row, StringBuilder out) {
    List<Value> inputs = new ArrayList<>();
    Expression bound =
        Trees.replace(
            expression,
            part ->
                part instanceof Attribute attribute
                    ? bind(Objects.requireNonNull(row.get(attribute.exprId())), inputs)
                    : null);
    enter(inputs);
    return run(bound.genCode(context), expression.dataType(), out);
  }

  /** Copies values to a new {@code UnsafeRow}, and returns the code that gives it. */
  String pack(List<Value> values, StringBuilder out) {
    List<Value> inputs = new ArrayList<>();
    List<Expression> columns = values.stream().map(value -> bind(value, inputs)).toList();
    enter(inputs);
    ExprCode row =
        (ExprCode)
            Trees.call(
                GenerateUnsafeProjection$.MODULE$,
                "createCode",
                context,
                Trees.sequence(columns),
                false);
    out.append(row.code()).append('\n');
    return row.value() + ".copy()";
  }

  Value unpack(String row, int column, DataType type, StringBuilder out) {
    String value = CodeGenerator.getValue(row, type, Integer.toString(column));
    return local(type, row + ".isNullAt(" + column + ")", value, out);
  }

  /** Assigns a value that must outlast its row, whose memory the input reuses. */
  String keep(Value source, Value target) {
    DataType type = source.type;
    if (CodeGenerator.isPrimitiveType(type) || type instanceof DecimalType) {
      return target.assign(source);
    }
    StringBuilder copy = new StringBuilder();
    if (type instanceof StringType) {
      copy.append("%s = %s.copy();".formatted(target.name, source.name));
    } else {
      String row = context.freshName("row");
      String packed = pack(List.of(source), copy);
      copy.append("UnsafeRow %s = %s;\n".formatted(row, packed));
      Value kept = unpack(row, 0, type, copy);
      copy.append(target.assign(kept));
    }
    return "%s = %s;\nif (!%1$s && %s != %s) {\n%s\n}\n"
        .formatted(target.isNull, source.isNull, target.name, source.name, copy);
  }

  /** The distinct attributes that some expressions read. */
  static List<Attribute> inputs(List<? extends Expression> expressions) {
    Map<ExprId, Attribute> inputs = new LinkedHashMap<>();
    for (Expression expression : expressions) {
      Trees.find(expression, Attribute.class).forEach(input -> inputs.put(input.exprId(), input));
    }
    return List.copyOf(inputs.values());
  }

  static Value valueOf(Attribute attribute, Map<ExprId, Value> row) {
    return Objects.requireNonNull(row.get(attribute.exprId()));
  }

  private static Expression bind(Value value, List<Value> inputs) {
    inputs.add(value);
    return new BoundReference(inputs.size() - 1, value.type, true);
  }

  private void enter(List<Value> inputs) {
    context.INPUT_ROW_$eq(null);
    Trees.call(
        context, "currentVars_$eq", Trees.sequence(inputs.stream().map(Value::forSpark).toList()));
  }

  private static String absent(DataType type) {
    return CodeGenerator.defaultValue(type, false);
  }
}
