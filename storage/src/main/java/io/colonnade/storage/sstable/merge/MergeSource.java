package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.ring.OwnedRanges;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.SSTable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a table that one reader merges.
 *
 * @param files the SSTables, which all have one partitioner
 * @param owned for some of the files, the only partitions that count
 * @param keys the partitions to look up, in this order; null to scan the range
 */
public record MergeSource(
    TableSchema schema,
    List<SSTable> files,
    Map<SSTable, OwnedRanges> owned,
    TokenRange range,
    @Nullable List<PartitionKey> keys,
    List<Slice> slices) {}
