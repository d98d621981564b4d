package io.colonnade.storage.files;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.table.Split;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some slices of the partitions in a token range, with the files that may hold them.
 *
 * @param files indexes into the {@link FileSet}. Splits share the set, so it must not be changed
 * @param keys the partitions to look up, in ring order; null for all in the range
 */
record FileSplit(
    BitSet files,
    TokenRange range,
    @Nullable List<PartitionKey> keys,
    List<Slice> slices,
    int bucket)
    implements Split {}
