package io.colonnade.storage.exec.operator;

import io.colonnade.storage.table.Field;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/** The first {@code rows} rows in an order, or any rows if the order is empty. */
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
