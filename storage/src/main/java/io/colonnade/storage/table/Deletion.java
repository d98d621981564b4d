package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows to delete: the given slices of each given partition. {@link Slice#ALL} deletes whole
 * partitions.
 *
 * @param keys the partitions, each given by the values of its key columns
 * @param timestamp the tombstones' timestamp, or null to let the back end assign one
 */
public record Deletion(List<Values> keys, List<Slice> slices, @Nullable Long timestamp) {}
