package io.colonnade.storage.exec.operator;

import io.colonnade.storage.table.Field;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/** The first so many rows in an order; with no order, any so many. */
public record Limit(List<SortKey> order, int rows) implements Serializable {
  /** One scalar field of an order. */
  public record SortKey(Field field, boolean descending, boolean nullsFirst)
      implements Serializable {
    @Override
    public String toString() {
      String nulls = nullsFirst == descending ? (nullsFirst ? " NULLS FIRST" : " NULLS LAST") : "";
      return field.name() + (descending ? " DESC" : "") + nulls;
    }
  }

  @Override
  public String toString() {
    String keys = order.stream().map(SortKey::toString).collect(Collectors.joining(", "));
    return order.isEmpty() ? Integer.toString(rows) : rows + " by " + keys;
  }
}
