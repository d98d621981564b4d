package io.colonnade.storage.table;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.schema.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Checks that the rows of a write have the key values that they need. */
public final class KeyCheck {
  private final String table;
  private final List<Column> columns;
  private final int[] partitionKey;
  private final int[] clustering;
  private final int[] regulars;
  private final boolean hasStatics;

  /** Prepares to check rows that have one value for each of {@code columns}. */
  public KeyCheck(String table, List<Column> columns) {
    this.table = table;
    this.columns = columns;
    partitionKey = indexes(Column.Kind.PARTITION_KEY);
    clustering = indexes(Column.Kind.CLUSTERING);
    regulars = indexes(Column.Kind.REGULAR);
    hasStatics = indexes(Column.Kind.STATIC).length > 0;
  }

  /**
   * Refuses a row with a null in its primary key, unless the row sets only static values. Such a
   * row has null in all clustering and regular columns, and this returns true for it.
   */
  public boolean check(Values row) {
    requireValues(row, partitionKey);
    if (hasStatics && row.allNull(clustering) && row.allNull(regulars)) {
      return true;
    }
    requireValues(row, clustering);
    return false;
  }

  /** The error for a row that cannot be written. It names the row by its primary key. */
  public ColonnadeException refusal(Values row, String reason) {
    return new ColonnadeException(
        "Cannot write a row to %s%s: %s".formatted(table, where(row, columns.size()), reason));
  }

  /** Text such as {@code " where k = 1"}, from the key values among a row's first {@code count}. */
  public String where(Values row, int count) {
    List<Column> named = new ArrayList<>();
    Values key = new Values();
    for (int i = 0; i < count; i++) {
      if (columns.get(i).isPrimaryKey()) {
        named.add(columns.get(i));
        key.add(row.get(i));
      }
    }
    return named.isEmpty() ? "" : " where " + ValueText.describe(named, key);
  }

  private void requireValues(Values row, int[] indexes) {
    for (int index : indexes) {
      if (row.isNull(index)) {
        throw refusal(row, "its key column " + columns.get(index).name() + " is null");
      }
    }
  }

  private int[] indexes(Column.Kind kind) {
    return IntStream.range(0, columns.size()).filter(i -> columns.get(i).kind() == kind).toArray();
  }
}
