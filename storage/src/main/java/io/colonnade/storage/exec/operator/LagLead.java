package io.colonnade.storage.exec.operator;

import io.colonnade.storage.table.Field;
import java.io.Serializable;

/**
 * A column that holds a field's value in another row of the partition, or null if there is no such
 * row. Only rows that pass the query's condition count.
 *
 * @param field has a value for each row
 * @param offset how many rows later the other row is stored; negative if earlier
 */
public record LagLead(String name, Field field, int offset) implements Serializable {
  /** A reader carries this many rows from batch to batch. */
  public static final int MAX_OFFSET = 1_024;

  @Override
  public String toString() {
    return field.name() + (offset < 0 ? " - " : " + ") + Math.abs(offset);
  }
}
