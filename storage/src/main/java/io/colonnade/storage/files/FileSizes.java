package io.colonnade.storage.files;

import io.colonnade.storage.files.Weights.Weight;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.merge.PartitionCutter.Candidate;
import java.util.List;

/** Where one file's bytes lie. These estimates only balance splits. */
interface FileSizes {
  /**
   * Returns weights of about {@code spacing} bytes in token order, {@linkplain Weights#thin
   * thinned} so that none is below {@code least}. A partition of about {@code grain} bytes or more
   * has a weight of its own.
   */
  List<Weight> weights(long spacing, long grain, long least);

  /** The bytes of the partitions with these keys, which are in ring order. */
  long[] measure(List<PartitionKey> keys);

  /** Where a slice of a partition can be cut, about {@code spacing} bytes apart. */
  List<Candidate> cuts(TableSchema schema, PartitionKey key, Slice within, long spacing);
}
