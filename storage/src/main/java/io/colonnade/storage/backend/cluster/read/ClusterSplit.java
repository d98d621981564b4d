package io.colonnade.storage.backend.cluster.read;

import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Split;
import java.util.List;

/** Token ranges to scan or keys to look up, in ring order; one of the two lists is empty. */
public record ClusterSplit(
    List<TokenRange> ranges, List<Values> keys, int bucket, List<String> hosts) implements Split {}
