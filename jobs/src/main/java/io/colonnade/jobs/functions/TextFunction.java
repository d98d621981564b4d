package io.colonnade.jobs.functions;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.storage.ColonnadeException;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Tuple3;

/** A SQL function from text to text, which gives null for null. */
public final class TextFunction implements Function1<scala.collection.Seq<Expression>, Expression> {
  /** The function itself, which is sent to executors. */
  public interface Mapping extends UnaryOperator<String>, Serializable {}

  private final Call call;
  private final String usage;
  private final ExpressionInfo info;

  public TextFunction(String name, String usage, Mapping mapping) {
    this.usage = usage;
    call = new Call(name, mapping);
    info = TableFunction.info(name, usage);
  }

  public void addTo(SparkSessionExtensions extensions) {
    extensions.injectFunction(new Tuple3<>(new FunctionIdentifier(call.name), info, this));
  }

  @Override
  public Expression apply(scala.collection.Seq<Expression> given) {
    List<Expression> arguments = Trees.list(given, Expression.class);
    if (arguments.size() != 1) {
      throw new ColonnadeException(
          "%s takes one argument. Example: %s".formatted(call.name, usage));
    }
    // Spark 3.5 does not fold a call with a constant, and could then not look the result up as a
    // key.
    if (arguments.get(0) instanceof Literal literal
        && (literal.value() instanceof UTF8String || literal.dataType() instanceof IntegralType)) {
      return new Literal(call.of(literal.value()), DataTypes.StringType);
    }
    return Trees.create(ApplyFunctionExpression.class, call, given);
  }

  private record Call(String name, Mapping mapping) implements ScalarFunction<Object> {
    @Override
    public DataType[] inputTypes() {
      return new DataType[] {DataTypes.StringType};
    }

    @Override
    public DataType resultType() {
      return DataTypes.StringType;
    }

    @Override
    public String canonicalName() {
      return "colonnade." + name;
    }

    @Override
    public @Nullable Object produceResult(InternalRow input) {
      return of(input.isNullAt(0) ? null : input.getUTF8String(0));
    }

    @Nullable UTF8String of(@Nullable Object text) {
      return text == null ? null : UTF8String.fromString(mapping.apply(text.toString()));
    }
  }
}
