package io.colonnade.jobs.functions;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.jobs.series.Folding;
import io.colonnade.storage.ColonnadeException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.FunctionTableSubqueryArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Tuple3;

/**
 * A step from DataFrame to DataFrame as a table-valued function. Its first argument is {@code
 * TABLE(...)}, and the others are constants, which reach the step as text under their names.
 */
public final class TableFunction
    implements Function1<scala.collection.Seq<Expression>, LogicalPlan> {
  private static final long MICROS_A_SECOND = 1_000_000;

  private final String name;
  private final String usage;
  private final List<String> positional;
  private final BiFunction<Dataset<Row>, Map<String, String>, Dataset<Row>> step;
  private final ExpressionInfo info;

  /**
   * Describes a function.
   *
   * @param usage an example of a call
   * @param positional the names of the arguments that may follow the table without their names
   */
  public TableFunction(
      String name,
      String usage,
      List<String> positional,
      BiFunction<Dataset<Row>, Map<String, String>, Dataset<Row>> step) {
    this.name = name;
    this.usage = usage;
    this.positional = positional;
    this.step = step;
    info = info(name, usage);
  }

  static ExpressionInfo info(String name, String usage) {
    return new ExpressionInfo(
        TableFunction.class.getName(), null, name, usage, "", "", "", "", "", "", "");
  }

  public void addTo(SparkSessionExtensions extensions) {
    extensions.injectTableFunction(new Tuple3<>(new FunctionIdentifier(name), info, this));
  }

  @Override
  public LogicalPlan apply(scala.collection.Seq<Expression> given) {
    List<Expression> arguments = Trees.list(given, Expression.class);
    if (arguments.isEmpty()
        || !(arguments.get(0) instanceof FunctionTableSubqueryArgumentExpression table)) {
      throw misuse("its first argument must be TABLE(name) or TABLE(query)");
    }
    LogicalPlan input = table.plan();
    if (input.isStreaming()) {
      throw misuse("it cannot take a stream");
    }
    Map<String, String> named = byName(arguments.subList(1, arguments.size()));
    // The input may refer to the WITH clause around it, and could then not be analysed alone. So
    // the step is applied to an empty table with the same attributes.
    SparkSession spark = SparkSession.active();
    LogicalPlan empty = spark.emptyDataFrame().queryExecution().analyzed();
    LogicalPlan standIn = Trees.copy(empty, Trees.sequence(Trees.output(input)));
    try {
      LogicalPlan result =
          step.apply(Folding.frame(spark, standIn), named).queryExecution().analyzed();
      return Trees.replace(result, leaf -> leaf instanceof LocalRelation ? input : null);
    } catch (ColonnadeException e) {
      throw misuse(e.getMessage());
    }
  }

  private Map<String, String> byName(List<Expression> arguments) {
    Map<String, String> named = new LinkedHashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      Expression value = arguments.get(i);
      String key;
      if (value instanceof NamedArgumentExpression argument) {
        key = argument.key().toLowerCase(Locale.ROOT);
        value = argument.value();
      } else if (i < positional.size()) {
        key = positional.get(i);
      } else {
        throw misuse("argument " + (i + 2) + " needs a name");
      }
      if (!value.foldable()) {
        throw misuse(key + " must be a constant");
      }
      if (named.put(key, text(value.eval(null), value.dataType())) != null) {
        throw misuse(key + " is given twice");
      }
    }
    return named;
  }

  /** A constant as it would be typed on a command line. */
  private static String text(@Nullable Object value, DataType type) {
    if (value instanceof ArrayData items && type instanceof ArrayType array) {
      return Arrays.stream(items.toObjectArray(array.elementType()))
          .map(String::valueOf)
          .collect(Collectors.joining(","));
    } else if (value instanceof Long micros && type instanceof DayTimeIntervalType) {
      return micros % MICROS_A_SECOND == 0
          ? micros / MICROS_A_SECOND + "s"
          : micros + " microseconds";
    }
    return value + (type instanceof YearMonthIntervalType ? " months" : "");
  }

  private ColonnadeException misuse(@Nullable String reason) {
    return new ColonnadeException("Cannot call %s: %s. Example: %s".formatted(name, reason, usage));
  }
}
