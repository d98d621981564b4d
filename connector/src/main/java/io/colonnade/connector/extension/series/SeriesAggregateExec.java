package io.colonnade.connector.extension.series;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.series.Code.Value;
import io.colonnade.storage.exec.operator.BucketCursor;
import io.colonnade.storage.exec.operator.TimeBucket;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Aggregates groups whose rows are adjacent. The output has the groups and then the calls. */
public final class SeriesAggregateExec extends SeriesExec {
  private static final long serialVersionUID = 1;

  /**
   * @param groups attributes of the input
   * @param calls an alias of each aggregate that {@link #prepare} gave
   * @param boundaries attributes of the input. A group ends where one of them changes
   * @param buckets for some boundaries, by index, the bucket whose change counts instead
   */
  public SeriesAggregateExec(
      SparkPlan child,
      scala.collection.Seq<?> groups,
      scala.collection.Seq<?> calls,
      scala.collection.Seq<?> boundaries,
      Map<Integer, TimeBucket> buckets) {
    super(child, groups, calls, boundaries, buckets);
  }

  /** The call under the name of its result, or null if it must stay with Spark. */
  public static @Nullable Alias prepare(AggregateExpression call) {
    Expression function = call.aggregateFunction();
    // Spark notices that a sum of decimals overflows only when it writes the sum to a row.
    boolean addsDecimals =
        (function instanceof Sum || function instanceof Average)
            && function.dataType() instanceof DecimalType;
    Expression prepared = addsDecimals ? null : AggregateCode.prepare(call);
    Seq<String> none = Trees.sequence(List.of());
    return prepared == null
        ? null
        : Trees.create(
            Alias.class,
            prepared,
            call.resultAttribute().name(),
            call.resultId(),
            none,
            scala.Option.empty(),
            none);
  }

  private List<Attribute> groups() {
    return Trees.list(this, 1, Attribute.class);
  }

  private List<Alias> calls() {
    return Trees.list(this, 2, Alias.class);
  }

  @Override
  public Seq<Attribute> output() {
    List<Attribute> output = groups();
    calls().forEach(call -> output.add(call.toAttribute()));
    return Trees.sequence(output);
  }

  @Override
  boolean keepsOrderOf(Expression column) {
    return groups().stream().anyMatch(column::semanticEquals);
  }

  /** A group's own value, such as a {@code date_trunc}, is evaluated only for its first row. */
  @Override
  public AttributeSet usedInputs() {
    return AttributeSet$.MODULE$.empty();
  }

  @Override
  Generated generate(Code code) {
    return new Groups(code);
  }

  private final class Groups implements Generated {
    private final Code code;
    private final List<Attribute> boundaries =
        Trees.list(SeriesAggregateExec.this, 3, Attribute.class);
    private final Map<?, ?> buckets = (Map<?, ?>) productElement(4);
    private final GroupChange change;
    private final List<AggregateCode> functions;

    /** The groups that are not boundaries, and the fields that hold them. */
    private final Map<Attribute, Value> kept = new LinkedHashMap<>();

    private final String emit;

    Groups(Code code) {
      this.code = code;
      List<DataType> types = new ArrayList<>();
      boundaries.forEach(boundary -> types.add(boundary.dataType()));
      change = new GroupChange(code, types);
      functions =
          calls().stream().map(call -> new AggregateCode(code, call.child(), true)).toList();
      List<Value> output = new ArrayList<>();
      for (Attribute group : groups()) {
        output.add(
            IntStream.range(0, boundaries.size())
                .filter(i -> boundaries.get(i).semanticEquals(group) && !buckets.containsKey(i))
                .mapToObj(change.last::get)
                .findFirst()
                .orElseGet(() -> kept.computeIfAbsent(group, key -> code.field(key.dataType()))));
      }
      StringBuilder body = new StringBuilder();
      for (AggregateCode function : functions) {
        body.append(function.finish());
        output.add(function.result);
      }
      emit = code.method("void", "emit", "", body.append(give(code, output)));
    }

    @Override
    public String take(Map<ExprId, ExprCode> input) {
      StringBuilder out = new StringBuilder();
      List<Attribute> needed = new ArrayList<>(boundaries);
      functions.forEach(function -> needed.addAll(function.inputs));
      Map<ExprId, Value> row = evaluate(code, needed, input, out);
      List<Value> values = new ArrayList<>();
      for (Attribute boundary : boundaries) {
        Value value = Code.valueOf(boundary, row);
        Object bucket = buckets.get(values.size());
        values.add(bucket == null ? value : bucketOf(value, bucket, out));
      }
      StringBuilder start = new StringBuilder();
      List<Attribute> rest =
          kept.keySet().stream().filter(group -> !row.containsKey(group.exprId())).toList();
      row.putAll(evaluate(code, rest, input, start));
      kept.forEach((group, field) -> start.append(code.keep(Code.valueOf(group, row), field)));
      functions.forEach(function -> start.append(function.initialize()));
      out.append(change.onChange(values, "if (%s) %s();".formatted(change.started, emit), start));
      functions.forEach(function -> out.append(function.update(row)));
      return out.toString();
    }

    private Value bucketOf(Value time, Object bucket, StringBuilder out) {
      String type = BucketCursor.class.getName();
      String width = code.context.addReferenceObj("bucket", bucket, TimeBucket.class.getName());
      String cursor = code.field(type, "new %s(%s)".formatted(type, width));
      return code.local(time.type(), time.isNull(), cursor + ".of(" + time.name() + ")", out);
    }

    @Override
    public String drain() {
      return "if (%s) {\n%1$s = false;\n%s();\n%s\n}\n"
          .formatted(change.started, emit, shouldStopCheckCode());
    }
  }
}
