package io.colonnade.storage.exec.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.exec.predicate.ValueSet.Cut;
import io.colonnade.storage.exec.predicate.ValueSet.Range;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.table.Field;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Formats conditions for EXPLAIN. */
final class ConditionText {
  private static final int MAX_ITEMS = 8;

  private ConditionText() {}

  static String format(Condition condition) {
    if (condition instanceof Condition.In in) {
      return format(in.field(), in.values());
    }
    Condition.Junction junction = (Condition.Junction) condition;
    if (junction.parts().isEmpty()) {
      return Boolean.toString(junction.all());
    }
    return junction.all()
        ? list(junction.parts(), " AND ", ConditionText::format)
        : "(" + list(junction.parts(), " OR ", ConditionText::format) + ")";
  }

  private static String format(Field field, ValueSet values) {
    List<Range> ranges = values.ranges();
    List<Datum> points = ranges.stream().map(Range::point).filter(Objects::nonNull).toList();
    List<String> choices = new ArrayList<>();
    if (values.hasNull()) {
      choices.add(field.name() + " IS NULL");
    }
    if (points.size() > 1 && points.size() == ranges.size()) {
      choices.add(field.name() + " IN (" + list(points, ", ", p -> format(field, p)) + ")");
    } else {
      ranges.stream().limit(MAX_ITEMS + 1L).forEach(range -> choices.add(format(field, range)));
    }
    return choices.size() == 1 ? choices.get(0) : "(" + list(choices, " OR ", c -> c) + ")";
  }

  private static String format(Field field, Range range) {
    Datum point = range.point();
    if (point != null) {
      return field.name() + " = " + format(field, point);
    }
    List<String> bounds = new ArrayList<>();
    Cut low = range.low();
    if (low != null) {
      bounds.add(field.name() + (low.after() ? " > " : " >= ") + format(field, low.value()));
    }
    Cut high = range.high();
    if (high != null) {
      bounds.add(field.name() + (high.after() ? " <= " : " < ") + format(field, high.value()));
    }
    return bounds.isEmpty() ? field.name() + " IS NOT NULL" : String.join(" AND ", bounds);
  }

  private static String format(Field field, Datum datum) {
    if (datum instanceof Datum.Decimal decimal) {
      return decimal.value().stripTrailingZeros().toPlainString();
    }
    if (datum instanceof Datum.Bytes bytes) {
      return field.type() == ScalarType.BLOB && !field.shape().asText()
          ? bytes.toString()
          : "'" + new String(bytes.value(), UTF_8).replace("'", "''") + "'";
    }
    long value = ((Datum.Rank) datum).value();
    return switch ((ScalarType) field.type()) {
      case TIMESTAMP, LEGACY_DATE -> "'" + Instant.EPOCH.plus(value, ChronoUnit.MICROS) + "'";
      case DATE -> "'" + LocalDate.ofEpochDay(value) + "'";
      case BOOLEAN -> Boolean.toString(value != 0);
      case FLOAT -> Float.toString((float) VectorOrder.unrank(value));
      case DOUBLE -> Double.toString(VectorOrder.unrank(value));
      default -> Long.toString(value);
    };
  }

  private static <T> String list(List<T> items, String separator, Function<T, String> format) {
    String shown =
        items.stream().limit(MAX_ITEMS).map(format).collect(Collectors.joining(separator));
    return items.size() > MAX_ITEMS ? shown + separator + "..." : shown;
  }
}
