package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Values;

/**
 * Receives raw cells. Arguments are valid only during the call. The calls for a partition are:
 *
 * <pre>
 * startPartition (startStaticRow cells endRow)? (rangeDeletion | startRow cells endRow)* endPartition
 * </pre>
 *
 * Rows and range deletions come in clustering order. A row's cells come as SSTables store them:
 * one-cell columns, then multi-cell ones, each group by the bytes of the name; within a multi-cell
 * column its deletion, then its cells by path. No row is empty.
 *
 * <p>Timestamps are opaque. An {@code expiry} or {@code deletedAt} is in seconds since 1970.
 */
public interface CellSink {
  /** The timestamp of a deletion or a row marker that does not exist. */
  long NO_TIMESTAMP = Long.MIN_VALUE;

  /** The expiry of a cell without a TTL, and the {@code deletedAt} of an absent deletion. */
  long NEVER = Long.MAX_VALUE;

  int NO_TTL = 0;

  /** Starts a partition, with its deletion or {@link #NO_TIMESTAMP}. */
  void startPartition(byte[] key, int keyLength, long deletionTimestamp, long deletedAt);

  /**
   * Sets the range deletion that applies from just before or just after {@code prefix} onwards,
   * replacing the previous one. {@link #NO_TIMESTAMP} ends it. No range deletion is open when a
   * partition starts or ends.
   */
  void rangeDeletion(Values prefix, boolean after, long timestamp, long deletedAt);

  void startStaticRow();

  /** Starts a row, with its marker and its deletion, either of which may be absent. */
  void startRow(
      Values clustering,
      long timestamp,
      int ttl,
      long expiry,
      long deletionTimestamp,
      long deletedAt);

  /** Deletes the cells of a multi-cell column. */
  void columnDeletion(Column column, long timestamp, long deletedAt);

  void cell(Column column, Cell cell);

  void endRow();

  void endPartition();
}
