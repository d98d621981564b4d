package io.colonnade.storage.exec.operator;

import io.colonnade.storage.table.Field;
import java.io.Serializable;

/**
 * The result of {@code lag} or {@code lead}: a field's value in another row of the partition, or
 * null if there is no such row. Only rows that pass the query's condition count.
 *
 * @param field a field that has a value for each row, so not a static or partition key column
 * @param offset how many rows later the other row is stored. It is negative for an earlier row
 */
public record LagLead(String name, Field field, int offset) implements Serializable {
  /** The largest offset, which bounds the rows that are carried from one batch to the next. */
  public static final int MAX_OFFSET = 1_024;

  @Override
  public String toString() {
    return field.name() + (offset < 0 ? " - " : " + ") + Math.abs(offset);
  }
}
