package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Values;

/** Writes rows, which may come in any order and repeat keys. */
public interface RowWriter extends TaskWriter {
  /**
   * Lets the back end pick the timestamp, such that one of two rows with the same key wins whole.
   */
  long ASSIGN_TIMESTAMP = Long.MIN_VALUE;

  /** The table's default TTL applies. */
  int DEFAULT_TTL = -1;

  /**
   * Writes a row as CQL's INSERT would.
   *
   * @param row one valid serialized value for each of the request's columns, with multi-cell values
   *     in their frozen form. It is valid only during the call
   * @param ttl in seconds, or 0 for none
   */
  void write(Values row, long timestamp, int ttl);
}
