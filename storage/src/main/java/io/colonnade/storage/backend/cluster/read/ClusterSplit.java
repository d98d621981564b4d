package io.colonnade.storage.backend.cluster.read;

import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Split;
import java.util.List;

/**
 * The token ranges to scan or the keys to look up, in token order. One of the two lists is empty.
 */
public record ClusterSplit(
    List<TokenRange> ranges, List<Values> keys, int bucket, List<String> hosts) implements Split {}
