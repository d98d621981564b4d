package io.colonnade.storage.files;

import io.colonnade.storage.files.Weights.Weight;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.PartitionIndex;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.Samples;
import io.colonnade.storage.sstable.merge.PartitionCutter;
import io.colonnade.storage.sstable.merge.PartitionCutter.Candidate;
import io.colonnade.storage.table.Counters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Sizes from a file's index. Each answer is kept, since Spark plans one scan several times. */
final class IndexSizes implements FileSizes {
  /** The most index entries read to learn what lies between two samples. */
  private static final int MAX_ENTRIES_PER_GAP = 2048;

  private final SSTable file;

  // These are keyed by the arguments of the call.
  private final Map<List<?>, List<Weight>> weighed = new HashMap<>();
  private final Map<List<?>, List<Candidate>> cut = new HashMap<>();
  private final Map<PartitionKey, Long> measured = new HashMap<>();

  IndexSizes(SSTable file) {
    this.file = file;
  }

  @Override
  public synchronized List<Weight> weights(long spacing, long grain, long least) {
    return weighed.computeIfAbsent(
        List.of(spacing, grain, least),
        unused -> {
          try (Gaps gaps = new Gaps(file)) {
            long phase = new SplittableRandom(file.name().hashCode()).nextLong(least);
            return Weights.thin(weigh(gaps, spacing, grain), least, phase);
          }
        });
  }

  @Override
  public synchronized long[] measure(List<PartitionKey> keys) {
    if (!measured.keySet().containsAll(keys)) {
      try (PartitionIndex index = file.openIndex(new Counters())) {
        keys.forEach(key -> measured.computeIfAbsent(key, unused -> measure(index, key)));
      }
    }
    return keys.stream().mapToLong(key -> measured.getOrDefault(key, 0L)).toArray();
  }

  private long measure(PartitionIndex index, PartitionKey key) {
    index.seek(key);
    if (!index.next() || index.token() != key.token()) {
      return 0;
    }
    long start = index.position();
    return (index.next() ? index.position() : file.dataLength()) - start;
  }

  @Override
  public synchronized List<Candidate> cuts(
      TableSchema schema, PartitionKey key, Slice within, long spacing) {
    return cut.computeIfAbsent(
        List.of(key, within, spacing),
        unused -> PartitionCutter.candidates(schema, file, key, within, spacing));
  }

  /**
   * Joins the index's samples into weights of about {@code spacing} bytes. Where the gap between
   * two samples is wide enough to hide a large partition, it reads the index entries of that gap.
   */
  private List<Weight> weigh(Gaps gaps, long spacing, long grain) {
    Samples samples = file.samples();
    List<Weight> weights = new ArrayList<>();
    long pending = 0;
    for (int i = 0; i < samples.size(); i++) {
      boolean last = i == samples.size() - 1;
      long gap = (last ? file.dataLength() : samples.position(i + 1)) - samples.position(i);
      long endToken = last ? Long.MAX_VALUE : samples.token(i + 1) - 1;
      if (gap >= Math.max(spacing, grain / 4) && endToken >= samples.token(i)) {
        if (pending > 0) {
          weights.add(new Weight(samples.token(i) - 1, pending, null));
        }
        pending = gaps.addPartitions(samples.token(i), endToken, gap, weights);
      } else {
        pending += Math.max(0, gap);
      }
      if (pending > 0 && (pending >= spacing || last)) {
        weights.add(new Weight(last ? file.tokens().end() : endToken, pending, null));
        pending = 0;
      }
    }
    return weights;
  }

  /** Looks into one file's gaps in token order. Neighbouring gaps need no seek in between. */
  private static final class Gaps implements AutoCloseable {
    private final SSTable file;
    private @Nullable PartitionIndex index;
    private boolean more;

    Gaps(SSTable file) {
      this.file = file;
    }

    /** Adds the partitions of a gap, and returns the bytes of those beyond the limit on entries. */
    long addPartitions(long firstToken, long endToken, long gap, List<Weight> weights) {
      if (index == null) {
        index = file.openIndex(new Counters());
      }
      if (!more || index.token() != firstToken) {
        index.seek(PartitionKey.before(firstToken));
        more = index.next();
      }
      long rest = gap;
      for (int entries = 0; more && index.token() <= endToken; entries++) {
        if (entries == MAX_ENTRIES_PER_GAP) {
          return Math.max(0, rest);
        }
        PartitionKey key =
            new PartitionKey(index.token(), Arrays.copyOf(index.key(), index.keyLength()));
        long start = index.position();
        more = index.next();
        long bytes = (more ? index.position() : file.dataLength()) - start;
        weights.add(new Weight(key.token(), bytes, key));
        rest -= bytes;
      }
      return 0;
    }

    @Override
    public void close() {
      if (index != null) {
        index.close();
      }
    }
  }
}
