package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import java.util.List;
import java.util.Map;

/**
 * The partitions that a task looks up in a {@link LookupSnapshot}. They are read in any order.
 *
 * @param slices for each partition key, the slices to read in place of the request's. Where they
 *     differ from those, a row of only static values may be left out
 */
public record KeySplit(Map<Values, List<Slice>> slices) implements Split {
  @Override
  public int bucket() {
    return 0;
  }
}
