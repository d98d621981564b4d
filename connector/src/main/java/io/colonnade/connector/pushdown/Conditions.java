package io.colonnade.connector.pushdown;

import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.exec.predicate.Datum;
import io.colonnade.storage.exec.predicate.ValueSet;
import io.colonnade.storage.table.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Translates predicates that compare a field with constants, and their AND, OR and NOT. */
public final class Conditions {
  private static final Map<String, String> MIRRORED =
      Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=", "=", "=", "<>", "<>", "<=>", "<=>");

  private Conditions() {}

  /** The rows for which the predicate is true, or null if it has no exact translation. */
  public static @Nullable Condition of(Predicate predicate, Fields fields) {
    return rowsWhere(predicate, true, fields);
  }

  /**
   * The rows for which a predicate is true, or false, as {@code outcome} says. Rows for which it is
   * null are in neither set.
   */
  private static @Nullable Condition rowsWhere(
      Expression expression, boolean outcome, Fields fields) {
    if (!(expression instanceof Predicate predicate)) {
      return null;
    }
    return switch (predicate.name()) {
      case "ALWAYS_TRUE" -> outcome ? Condition.always() : Condition.never();
      case "ALWAYS_FALSE" -> outcome ? Condition.never() : Condition.always();
      case "NOT" -> rowsWhere(predicate.children()[0], !outcome, fields);
      case "AND", "OR" -> junction(predicate, outcome, fields);
      case "IS_NULL", "IS_NOT_NULL" -> {
        Expression tested = predicate.children()[0];
        Field time = fields.findUuidTime(tested);
        Field field = time != null ? time : fields.find(tested);
        boolean isNull = predicate.name().equals("IS_NULL") == outcome;
        yield field == null
            ? null
            : Condition.in(field, isNull ? ValueSet.NULL : ValueSet.NOT_NULL);
      }
      case "=", "<>", "<=>", "<", "<=", ">", ">=", "IN", "STARTS_WITH" ->
          comparison(predicate, outcome, fields);
      default -> null;
    };
  }

  /** Spark nests a long OR to the left, so this walks the chain without recursion. */
  private static @Nullable Condition junction(Predicate junction, boolean outcome, Fields fields) {
    List<Condition> parts = new ArrayList<>();
    Deque<Expression> pending = new ArrayDeque<>(List.of(junction));
    while (!pending.isEmpty()) {
      Expression next = pending.pop();
      if (next instanceof Predicate inner && inner.name().equals(junction.name())) {
        pending.push(inner.children()[1]);
        pending.push(inner.children()[0]);
        continue;
      }
      Condition part = rowsWhere(next, outcome, fields);
      if (part == null) {
        return null;
      }
      parts.add(part);
    }
    return junction.name().equals("AND") == outcome ? Condition.and(parts) : Condition.or(parts);
  }

  private static @Nullable Condition comparison(
      Predicate predicate, boolean outcome, Fields fields) {
    Expression[] children = predicate.children();
    String name = predicate.name();
    if (name.equals("IN") && children.length == 1 && outcome) {
      return Condition.never();
    }
    if (children.length < 2) {
      return null;
    }
    // Spark puts a plain column first, but not a function's call.
    if (children[0] instanceof Literal && MIRRORED.containsKey(name)) {
      children = new Expression[] {children[1], children[0]};
      name = MIRRORED.get(name);
    }
    Field time = fields.findUuidTime(children[0]);
    Field field = time != null ? time : fields.findScalar(children[0]);
    if (field == null) {
      return null;
    }
    DataType type = SparkTypes.toSpark(field);
    List<Datum> constants = new ArrayList<>();
    for (int i = 1; i < children.length; i++) {
      // The type differs for a string with a collation.
      if (!(children[i] instanceof Literal<?> literal) || !literal.dataType().equals(type)) {
        return null;
      }
      if (literal.value() != null) {
        constants.add(datum(literal.value()));
      }
    }
    boolean hasNull = constants.size() < children.length - 1;
    if (name.equals("<=>")) {
      ValueSet same = ValueSet.of(constants).withNull(hasNull);
      return Condition.in(field, outcome ? same : same.complement());
    }
    if (constants.isEmpty() || (hasNull && !outcome)) {
      return Condition.never();
    }
    ValueSet passing = passing(name, constants);
    return Condition.in(field, (outcome ? passing : passing.complement()).withNull(false));
  }

  /** A scalar as Spark holds it in a row or a literal. */
  public static Datum datum(Object value) {
    if (value instanceof UTF8String text) {
      return new Datum.Bytes(text.getBytes());
    } else if (value instanceof byte[] bytes) {
      return new Datum.Bytes(bytes);
    } else if (value instanceof Decimal decimal) {
      return new Datum.Decimal(decimal.toJavaBigDecimal());
    } else if (value instanceof Boolean flag) {
      return new Datum.Rank(flag ? 1 : 0);
    }
    Number number = (Number) value;
    return number instanceof Float || number instanceof Double
        ? Datum.of(number.doubleValue())
        : new Datum.Rank(number.longValue());
  }

  private static ValueSet passing(String operator, List<Datum> constants) {
    Datum first = constants.get(0);
    return switch (operator) {
      case "<", "<=" -> ValueSet.below(first, operator.equals("<="));
      case ">", ">=" -> ValueSet.above(first, operator.equals(">="));
      case "<>" -> ValueSet.of(constants).complement();
      case "STARTS_WITH" -> startingWith((Datum.Bytes) first);
      default -> ValueSet.of(constants);
    };
  }

  private static ValueSet startingWith(Datum.Bytes prefix) {
    ValueSet from = ValueSet.above(prefix, true);
    for (int last = prefix.value().length - 1; last >= 0; last--) {
      if (prefix.value()[last] != (byte) 0xFF) {
        byte[] beyond = Arrays.copyOf(prefix.value(), last + 1);
        beyond[last]++;
        return from.intersection(ValueSet.below(new Datum.Bytes(beyond), false));
      }
    }
    return from;
  }
}
