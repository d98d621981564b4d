package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Column;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One job's write, or one epoch of a stream.
 *
 * @param columns the columns of each row, in the table's order; others stay as they were. With no
 *     clustering and no regular columns, or with null in all of them, a row sets only static values
 * @param overwrite the written rows replace the table's content
 * @param clientTimestamps some rows may bring their own timestamps
 * @param ignoreNulls a null leaves the cell alone instead of deleting it
 * @param parallelism the tasks that can run at once, which share a rate limit
 * @param mayReadTable the job's input may be this table, so an overwrite must keep the old rows
 *     until it commits
 */
public record WriteRequest(
    List<Column> columns,
    boolean overwrite,
    boolean clientTimestamps,
    boolean ignoreNulls,
    boolean ifNotExists,
    int parallelism,
    @Nullable Epoch epoch,
    boolean mayReadTable)
    implements Serializable {

  /** A micro-batch of a streaming query. A store commits each at most once. */
  public record Epoch(String queryId, long number) implements Serializable {}

  /** A plain append. */
  public static WriteRequest append(List<Column> columns, boolean clientTimestamps) {
    return new WriteRequest(columns, false, clientTimestamps, false, false, 1, null, true);
  }
}
