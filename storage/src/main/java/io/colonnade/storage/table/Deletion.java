package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows to delete: the slices of each of the partitions. {@link Slice#ALL} deletes whole partitions.
 *
 * @param keys each as the values of its key columns
 * @param timestamp deletes what was written at or before it; null lets the back end assign one
 */
public record Deletion(List<Values> keys, List<Slice> slices, @Nullable Long timestamp) {}
