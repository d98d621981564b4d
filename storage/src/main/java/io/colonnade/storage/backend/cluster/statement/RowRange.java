package io.colonnade.storage.backend.cluster.statement;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.ValueOrder;
import io.colonnade.storage.model.schema.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range of a partition's rows as one CQL restriction: equalities on a prefix of the clustering,
 * then a range of the next column. CQL's tuple comparisons cannot express slices, because they
 * ignore descending clustering order.
 *
 * @param cql conditions that each start with {@code " AND "}, or nothing for all rows
 */
public record RowRange(String cql, Values values) {
  /** Ranges that hold exactly the rows of the slices, in stored order. */
  public static List<RowRange> exactly(List<Column> clustering, List<Slice> slices) {
    List<RowRange> ranges = new ArrayList<>();
    for (Slice slice : slices) {
      Position start = slice.start();
      Position end = slice.end();
      int shared = shared(clustering, slice);
      for (int i = start.prefix().size() - 1; i > shared; i--) {
        add(clustering, start.prefix(), i, bound(start, i, false), null, ranges);
      }
      Bound from = bound(start, shared, false);
      add(clustering, start.prefix(), shared, from, bound(end, shared, true), ranges);
      for (int i = shared + 1; i < end.prefix().size(); i++) {
        add(clustering, end.prefix(), i, null, bound(end, i, true), ranges);
      }
    }
    return ranges;
  }

  /** One range, or none, that holds the rows of the slices and perhaps others. */
  public static List<RowRange> around(
      List<Column> clustering, List<Slice> slices, int boundColumns) {
    Slice hull = new Slice(slices.get(0).start(), slices.get(slices.size() - 1).end());
    int length = Math.min(boundColumns, shared(clustering, hull) + 1);
    Slice wider = new Slice(cut(hull.start(), length, false), cut(hull.end(), length, true));
    return exactly(clustering, List.of(wider));
  }

  /**
   * Whether the server accepts a value of this length for the type. If not, no row has that value.
   */
  public static boolean isValue(CqlType type, int length) {
    boolean needsBytes =
        type == ScalarType.TINYINT
            || type == ScalarType.SMALLINT
            || type == ScalarType.DATE
            || type == ScalarType.TIME
            || type instanceof CqlType.VectorOf;
    return length > 0 || (length == 0 && !needsBytes);
  }

  private record Bound(byte @Nullable [] value, boolean inclusive) {
    int length() {
      return value == null ? Values.NULL : value.length;
    }
  }

  private static @Nullable Bound bound(Position position, int column, boolean isEnd) {
    int size = position.prefix().size();
    return column >= size
        ? null
        : new Bound(position.prefix().get(column), column == size - 1 && position.after() == isEnd);
  }

  private static void add(
      List<Column> clustering,
      Values prefix,
      int equalities,
      @Nullable Bound from,
      @Nullable Bound to,
      List<RowRange> ranges) {
    StringBuilder cql = new StringBuilder();
    Values values = new Values();
    for (int i = 0; i < equalities; i++) {
      if (!isValue(clustering.get(i).type(), prefix.length(i))) {
        return;
      }
      cql.append(" AND ").append(CqlIdentifiers.of(clustering.get(i))).append(" = ?");
      values.add(prefix.get(i));
    }
    if (from != null || to != null) {
      Column column = clustering.get(equalities);
      Bound lower = column.descending() ? to : from;
      Bound upper = column.descending() ? from : to;
      // A bound that is not a valid value, such as a null, sorts below all values.
      if (lower != null && isValue(column.type(), lower.length())) {
        cql.append(" AND ")
            .append(CqlIdentifiers.of(column))
            .append(lower.inclusive ? " >= ?" : " > ?");
        values.add(lower.value);
      }
      if (upper != null) {
        if (!isValue(column.type(), upper.length())) {
          return;
        }
        cql.append(" AND ")
            .append(CqlIdentifiers.of(column))
            .append(upper.inclusive ? " <= ?" : " < ?");
        values.add(upper.value);
      }
    }
    ranges.add(new RowRange(cql.toString(), values));
  }

  private static int shared(List<Column> clustering, Slice slice) {
    Values a = slice.start().prefix();
    Values b = slice.end().prefix();
    int i = 0;
    while (i < Math.min(a.size(), b.size())
        && ValueOrder.compare(clustering.get(i).type(), a, i, b, i) == 0) {
      i++;
    }
    return i;
  }

  private static Position cut(Position position, int length, boolean after) {
    if (position.prefix().size() <= length) {
      return position;
    }
    Values prefix = new Values();
    for (int i = 0; i < length; i++) {
      prefix.add(position.prefix().get(i));
    }
    return new Position(prefix, after);
  }
}
