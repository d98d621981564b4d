package io.colonnade.storage.backend.cluster.session;

import io.colonnade.storage.model.schema.Values;
import org.jspecify.annotations.Nullable;

/**
 * Rows as the server sent them. Each cell is an int32 length, which is negative for null, and then
 * the bytes.
 *
 * @param key the partition key of all the rows, or null if each row starts with its key columns
 */
public record Page(byte[] bytes, int start, int end, int rows, @Nullable Values key) {
  public Page part(int from, int to, int count) {
    return new Page(bytes, from, to, count, key);
  }
}
