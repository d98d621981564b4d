package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Column;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One job's write, or one epoch of a stream.
 *
 * @param columns the columns that each row has, in the table's order. Other columns are left
 *     unchanged. A row sets only static values if its clustering and regular columns are all absent
 *     or null
 * @param overwrite the written rows replace the table's content
 * @param clientTimestamps some rows may have timestamps of their own
 * @param ignoreNulls a null leaves the cell unchanged instead of deleting it
 * @param parallelism how many tasks can run at once. They share any rate limit
 * @param mayReadTable the job may read this table, so an overwrite must keep the old rows until it
 *     commits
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
