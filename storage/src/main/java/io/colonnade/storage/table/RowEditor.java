package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deletes, updates and inserts rows, which may come in any order. A row that is inserted outlives
 * every deletion of the same statement, whichever task makes it.
 *
 * <p>A {@code key} has the values of the partition key's columns, then those of none, some or all
 * of the clustering columns. It is valid only during the call.
 */
public interface RowEditor extends RowWriter {
  /** In place of a row marker's expiry: no marker is written. */
  long NO_MARKER = Long.MIN_VALUE;

  /**
   * What a column becomes.
   *
   * @param bytes null deletes the value. A multi-cell value is in its frozen form
   * @param expiry in seconds since 1970, or {@link CellSink#NEVER}
   */
  @SuppressWarnings("ArrayRecordComponent") // It only carries the bytes, and is never compared.
  record NewValue(Column column, byte @Nullable [] bytes, long expiry) {}

  /** How a stored cell's write time relates to the statement's. */
  enum Written {
    BEFORE,
    /**
     * While the statement ran, by itself or by another client. The cell is the later of the two.
     */
    MEANWHILE,
    /** At a time that has not come yet, so the cell would hide any change. */
    IN_THE_FUTURE
  }

  Written judge(long writeTime);

  /** Deletes everything that starts with the key. All keys of one statement have the same size. */
  void delete(Values key);

  /**
   * Sets regular columns of a row, or static columns of a partition.
   *
   * @param values in {@link Column#CELL_ORDER}. Consecutive updates of a partition's static values
   *     must not set one column twice
   * @param markerExpiry when a new row marker expires, or {@link #NO_MARKER}
   */
  void update(Values key, List<NewValue> values, long markerExpiry);
}
