package io.colonnade.connector.extension.series;

import io.colonnade.connector.extension.series.Code.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.TimestampAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** The code that compares rows with one end of a window's frame. */
final class FrameEdge {
  /** Spark compares row numbers as ints, which larger offsets make overflow. */
  private static final int MAX_ROWS = 1 << 30;

  private static final long DAY_MICROS = 86_400_000_000L;

  private final Code code;
  private final Expression edge;
  private final boolean countsRows;
  private final List<SortOrder> order;
  private final String zone;

  /** The values of the sort columns at this end of the current row's frame. */
  private List<Value> bound = List.of();

  FrameEdge(
      Code code, SpecifiedWindowFrame frame, Expression edge, List<SortOrder> order, String zone) {
    this.code = code;
    this.edge = edge;
    this.countsRows = frame.frameType() instanceof RowFrame$;
    this.order = order;
    this.zone = zone;
  }

  static boolean takes(SpecifiedWindowFrame frame, Expression edge, List<SortOrder> order) {
    if (edge instanceof SpecialFrameBoundary) {
      return true;
    } else if (!(edge instanceof Literal literal) || literal.value() == null) {
      return false;
    } else if (frame.frameType() instanceof RowFrame$) {
      return literal.value() instanceof Integer rows && rows > -MAX_ROWS && rows < MAX_ROWS;
    }
    return order.size() == 1 && shifted(order.get(0), edge, "UTC") != null;
  }

  boolean isUnbounded() {
    return edge instanceof UnboundedPreceding$ || edge instanceof UnboundedFollowing$;
  }

  /** Whether a row's number is enough to compare it. */
  boolean isByNumber() {
    return countsRows || isUnbounded();
  }

  /** Whether this end never lies after the current row. */
  boolean isBehind() {
    return countsRows && !isUnbounded() && rows() <= 0;
  }

  List<Attribute> inputs() {
    return isByNumber() ? List.of() : Code.inputs(order);
  }

  /** Finds this end for the current row. */
  void locate(Map<ExprId, Value> current, StringBuilder out) {
    if (isByNumber()) {
      return;
    }
    bound = order.stream().map(key -> Code.valueOf((Attribute) key.child(), current)).toList();
    if (edge instanceof Literal literal) {
      SortOrder key = order.get(0);
      Value time = bound.get(0);
      // Spark adds whole days on the zone's calendar, which is slow, and the rest as a duration.
      if (time.type() instanceof TimestampType
          && literal.dataType() instanceof DayTimeIntervalType
          && literal.value() instanceof Long micros
          && (micros / DAY_MICROS == 0
              || DateTimeUtils.getZoneId(zone).getRules().isFixedOffset())) {
        String method = key.isAscending() ? "addExact" : "subtractExact";
        String sum = "java.lang.Math.%s(%s, %sL)".formatted(method, time.name(), micros);
        bound = List.of(code.local(time.type(), time.isNull(), sum, out));
      } else {
        Expression sum = Objects.requireNonNull(shifted(key, edge, zone));
        bound = List.of(code.evaluate(sum, current, out));
      }
    }
  }

  /** Gives code that is negative for a row before this end, and positive for one after it. */
  String compare(String cursor, String number, Map<ExprId, Value> row, StringBuilder out) {
    if (isUnbounded()) {
      return edge instanceof UnboundedPreceding$ ? "1" : "-1";
    } else if (countsRows) {
      return "(%s - %s.row - (%sL))".formatted(number, cursor, rows());
    }
    String sign = code.context.freshName("sign");
    out.append("int %s = 0;\n".formatted(sign));
    for (int i = 0; i < order.size(); i++) {
      Value own = Code.valueOf((Attribute) order.get(i).child(), row);
      Value left = order.get(i).isAscending() ? own : bound.get(i);
      Value right = order.get(i).isAscending() ? bound.get(i) : own;
      String compared = code.context.genComp(own.type(), left.name(), right.name());
      // A stored null is the lowest value.
      out.append(
          "if (%s == 0) %1$s = %s ? (%s ? 0 : -1) : %3$s ? 1 : %s;\n"
              .formatted(sign, left.isNull(), right.isNull(), compared));
    }
    return sign;
  }

  private int rows() {
    return edge instanceof Literal literal ? (Integer) literal.value() : 0;
  }

  /**
   * The sum that Spark uses for an end of a range, or null for a pair of types that is left out.
   */
  private static @Nullable Expression shifted(SortOrder key, Expression edge, String zone) {
    Expression value = key.child();
    Expression offset = key.isAscending() ? edge : new UnaryMinus(edge);
    DataType type = edge.dataType();
    if (value.dataType() instanceof DateType) {
      return type instanceof IntegerType ? new DateAdd(value, offset) : null;
    } else if (!(value.dataType() instanceof TimestampType)) {
      boolean adds = type instanceof IntegralType && type.equals(value.dataType());
      return adds ? new Add(value, offset) : null;
    } else if (type instanceof YearMonthIntervalType) {
      return new TimestampAddYMInterval(value, offset, scala.Option.apply(zone));
    } else if (!(type instanceof DayTimeIntervalType || type instanceof CalendarIntervalType)) {
      return null;
    }
    // Spark 4.1 renamed the class.
    for (String name : List.of("TimestampAddInterval", "TimeAdd")) {
      try {
        return Class.forName(Expression.class.getPackageName() + "." + name)
            .asSubclass(Expression.class)
            .getConstructor(Expression.class, Expression.class, scala.Option.class)
            .newInstance(value, offset, scala.Option.apply(zone));
      } catch (ReflectiveOperationException absent) {
        // The other name is tried, and without either the window stays with Spark.
      }
    }
    return null;
  }
}
