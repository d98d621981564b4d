package io.colonnade.storage.copy;

import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a copy takes.
 *
 * @param keys the partitions in Murmur3's order, or null for all
 */
public record CopiedKeys(@Nullable List<Values> keys, List<Slice> slices) {
  public static final CopiedKeys ALL = new CopiedKeys(null, Slice.ALL);

  private static final int KEYS_PER_BUCKET = 10_000;

  /** Takes keys in any order. Without slices nothing is selected. */
  public static CopiedKeys of(TableSchema schema, @Nullable List<Values> keys, List<Slice> slices) {
    if (slices.isEmpty()) {
      return new CopiedKeys(List.of(), Slice.ALL);
    } else if (keys == null) {
      return new CopiedKeys(null, slices);
    }
    KeyCodec codec = new KeyCodec(schema);
    List<Values> sorted = new ArrayList<>();
    for (PartitionKey key : codec.onRing(keys, Partitioner.MURMUR3)) {
      Values values = new Values();
      codec.split(key.bytes(), 0, key.bytes().length, values);
      sorted.add(values);
    }
    return new CopiedKeys(sorted, slices);
  }

  public boolean isSliced() {
    return !slices.equals(Slice.ALL);
  }

  /** A read of raw cells whose splits each come in ring order. */
  public ScanRequest request(Instant now, Splitting splitting) {
    // Without buckets a cluster would group the keys by their replicas.
    Splitting ordered =
        keys == null
            ? splitting
            : inBuckets(
                splitting.parallelism(),
                Math.max(splitting.parallelism(), keys.size() / KEYS_PER_BUCKET));
    return new ScanRequest(List.of(), keys, slices, now, ordered);
  }

  static Splitting inBuckets(int parallelism, int buckets) {
    return new Splitting(parallelism, Splitting.DEFAULT_SPLIT_BYTES, 1, buckets, false, true);
  }
}
