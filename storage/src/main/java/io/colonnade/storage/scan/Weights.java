package io.colonnade.storage.scan;

import io.colonnade.storage.ring.PartitionKey;
import io.colonnade.storage.sstable.PartitionIndex;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.Samples;
import io.colonnade.storage.table.Counters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Where on the ring a scan's bytes lie. */
final class Weights {
  /** The most index entries read to learn what lies between two samples. */
  private static final int MAX_ENTRIES_PER_GAP = 2048;

  /** The most index look-ups spent on measuring the partitions of a list of keys. */
  private static final int MAX_MEASUREMENTS = 2048;

  /** About the most weights of a table, unless it has more splits than these could cut. */
  private static final int MAX_WEIGHTS = 1 << 18;

  /** Bytes at or just before a token. With a key, they are all that one partition's. */
  record Weight(long token, long bytes, @Nullable PartitionKey key) {}

  private Weights() {}

  /** Weights of about {@code grain} bytes, in token order. A heavier partition has its own. */
  static List<Weight> ofFiles(List<SSTable> files, long grain) {
    long total = files.stream().mapToLong(SSTable::dataLength).sum();
    long least = Math.max(1, Math.min(grain, total / MAX_WEIGHTS));
    List<List<Weight>> each =
        Parallel.map(
            files,
            file -> {
              try (Gaps gaps = new Gaps(file)) {
                long spacing = (long) ((double) grain * file.dataLength() / total);
                long phase = new SplittableRandom(file.name().hashCode()).nextLong(least);
                return thin(ofFile(file, gaps, spacing, grain), least, phase);
              }
            });
    return combine(each.stream().flatMap(List::stream).toList());
  }

  /** Weights of keys in ring order: measured if that is cheap, otherwise the mean. */
  static List<Weight> ofKeys(List<SSTable> files, List<PartitionKey> keys, boolean measure) {
    boolean cheap = (long) keys.size() * files.size() <= MAX_MEASUREMENTS;
    long[] bytes = new long[keys.size()];
    for (SSTable file : files) {
      if (measure && cheap) {
        measure(file, keys, bytes);
        continue;
      }
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] += file.mayContain(keys.get(i)) ? file.dataLength() / file.partitionEstimate() : 0;
      }
    }
    List<Weight> weights = new ArrayList<>();
    for (int i = 0; i < bytes.length; i++) {
      weights.add(new Weight(keys.get(i).token(), Math.max(1, bytes[i]), keys.get(i)));
    }
    return combine(weights);
  }

  private static void measure(SSTable file, List<PartitionKey> keys, long[] bytes) {
    try (PartitionIndex index = file.openIndex(new Counters())) {
      for (int i = 0; i < bytes.length; i++) {
        index.seek(keys.get(i));
        if (index.next() && index.token() == keys.get(i).token()) {
          long start = index.position();
          bytes[i] += (index.next() ? index.position() : file.dataLength()) - start;
        }
      }
    }
  }

  /** Thins the samples to {@code spacing}, and looks into every gap that may hide a heavy key. */
  private static List<Weight> ofFile(SSTable file, Gaps gaps, long spacing, long grain) {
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

  /**
   * Lets one weight of the least size stand for lighter ones, or there would be some for each file
   * and split. Files that start at different phases do not all put theirs at the same tokens.
   */
  static List<Weight> thin(List<Weight> weights, long least, long phase) {
    List<Weight> kept = new ArrayList<>();
    long pending = phase;
    for (Weight weight : weights) {
      if (weight.bytes() >= least) {
        kept.add(weight);
        continue;
      }
      pending += weight.bytes();
      if (pending >= least) {
        kept.add(new Weight(weight.token(), least, weight.key()));
        pending -= least;
      }
    }
    return kept;
  }

  /** Sorts, and adds up the weights of each token. */
  private static List<Weight> combine(List<Weight> weights) {
    List<Weight> combined = new ArrayList<>();
    for (Weight weight :
        weights.stream().sorted(Comparator.comparingLong(Weight::token)).toList()) {
      int last = combined.size() - 1;
      if (last < 0 || combined.get(last).token() != weight.token()) {
        combined.add(weight);
      } else {
        Weight same = combined.get(last);
        PartitionKey key = same.key() != null ? same.key() : weight.key();
        combined.set(last, new Weight(same.token(), same.bytes() + weight.bytes(), key));
      }
    }
    return combined;
  }

  /** Looks into one file's gaps in token order. Neighbouring gaps need no seek in between. */
  private static final class Gaps implements AutoCloseable {
    private final SSTable file;
    private @Nullable PartitionIndex index;
    private boolean more;

    Gaps(SSTable file) {
      this.file = file;
    }

    /** Adds the partitions of a gap, and returns the bytes that it gave up on. */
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
