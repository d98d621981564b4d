package io.colonnade.connector.oracle;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/**
 * What SQL defines of a query's result.
 *
 * @param rows as a bag, so sorted
 * @param order for each row as it came, the leading values of the outermost ORDER BY that the
 *     result shows; rows that tie in them may come in any order
 */
public record Outcome(List<String> types, List<String> rows, List<String> order) {
  /**
   * Which of two equal zeros is chosen, and the last digits of a sum, depend on the rows' order.
   */
  private static final MathContext DIGITS = new MathContext(12);

  private static final List<String> KEEPING_ORDER =
      List.of("GlobalLimit", "LocalLimit", "Offset", "Project", "WithCTE");

  public static Outcome of(Dataset<Row> result) {
    List<Row> rows = result.collectAsList();
    List<Integer> sortedBy = sortColumns(result.queryExecution().analyzed());
    return new Outcome(
        Arrays.stream(result.schema().fields()).map(f -> f.dataType().catalogString()).toList(),
        rows.stream().map(Outcome::show).sorted().toList(),
        sortedBy.isEmpty()
            ? List.of()
            : rows.stream()
                .map(row -> sortedBy.stream().map(i -> show(row.get(i))).collect(joining("|")))
                .toList());
  }

  private static List<Integer> sortColumns(LogicalPlan plan) {
    List<ExprId> output =
        members(plan, "output").stream().map(column -> ((Attribute) column).exprId()).toList();
    LogicalPlan node = plan;
    while (KEEPING_ORDER.contains(node.nodeName())) {
      List<Object> children = members(node, "children");
      node = (LogicalPlan) children.get(children.size() - 1);
    }
    if (!(node instanceof Sort sort && sort.global())) {
      return List.of();
    }
    return members(sort, "order").stream()
        .map(
            key ->
                ((SortOrder) key).child() instanceof Attribute a ? output.indexOf(a.exprId()) : -1)
        .takeWhile(column -> column >= 0)
        .toList();
  }

  /** A method that returns a Seq has another signature in each release of Scala. */
  private static List<Object> members(LogicalPlan plan, String method) {
    try {
      return list((scala.collection.Iterable<?>) plan.getClass().getMethod(method).invoke(plan));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(method, e);
    }
  }

  private static List<Object> list(scala.collection.Iterable<?> items) {
    List<Object> list = new ArrayList<>();
    for (var each = items.iterator(); each.hasNext(); ) {
      list.add(each.next());
    }
    return list;
  }

  private static String show(Object value) {
    if (value instanceof Row row) {
      return IntStream.range(0, row.size())
          .mapToObj(i -> show(row.get(i)))
          .collect(joining("|", "(", ")"));
    } else if (value instanceof scala.collection.Iterable<?> items) {
      return list(items).stream().map(Outcome::show).toList().toString();
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof Timestamp time) {
      return time.toInstant().toString();
    } else if ((value instanceof Double || value instanceof Float)
        && Double.isFinite(((Number) value).doubleValue())) {
      return new BigDecimal(((Number) value).doubleValue(), DIGITS).stripTrailingZeros().toString();
    }
    return value instanceof String ? "'" + value + "'" : String.valueOf(value);
  }
}
