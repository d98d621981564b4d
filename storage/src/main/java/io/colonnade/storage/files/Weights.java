package io.colonnade.storage.files;

import io.colonnade.storage.model.ring.OwnedRanges;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.sstable.Outline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where on the ring a scan's bytes lie. */
final class Weights {
  /** The most index look-ups spent on measuring the partitions of a list of keys. */
  private static final int MAX_MEASUREMENTS = 2048;

  /** A table has about this many weights at most, unless its splits need more. */
  private static final int MAX_WEIGHTS = 1 << 18;

  /**
   * The bytes that lie at or just before a token. If there is a key, they all belong to that
   * partition. A recorded profile gives a key with only its token.
   */
  record Weight(long token, long bytes, @Nullable PartitionKey key) {}

  private Weights() {}

  /** Weights of about {@code grain} bytes, in token order. A heavier partition has its own. */
  static List<Weight> ofFiles(List<DataFile> files, long grain) {
    long total = files.stream().mapToLong(file -> file.outline().dataLength()).sum();
    long least = Math.max(1, Math.min(grain, total / MAX_WEIGHTS));
    Function<DataFile, List<Weight>> weigh =
        file -> {
          long spacing = (long) ((double) grain * file.outline().dataLength() / total);
          List<Weight> weights = file.sizes().weights(spacing, grain, least);
          OwnedRanges owned = file.owned();
          return owned == null
              ? weights
              : weights.stream()
                  .filter(w -> w.key() == null || owned.tokens().contains(w.token()))
                  .toList();
        };
    Stream<List<Weight>> each =
        files.stream().allMatch(DataFile::hasProfile)
            ? files.stream().map(weigh)
            : Parallel.map(files, weigh).stream();
    return combine(each.flatMap(List::stream).toList());
  }

  /** Weighs keys in ring order, from the indexes if that is cheap and otherwise by the mean. */
  static List<Weight> ofKeys(List<DataFile> files, List<PartitionKey> keys, boolean measure) {
    boolean cheap = measure && (long) keys.size() * files.size() <= MAX_MEASUREMENTS;
    long[] bytes = new long[keys.size()];
    for (DataFile file : files) {
      long[] measured = cheap || (measure && file.hasProfile()) ? file.sizes().measure(keys) : null;
      Outline outline = file.outline();
      long mean = outline.dataLength() / outline.partitionEstimate();
      for (int i = 0; i < bytes.length; i++) {
        if (file.mayHold(keys.get(i).token())) {
          bytes[i] += measured == null ? mean : measured[i];
        }
      }
    }
    List<Weight> weights = new ArrayList<>();
    for (int i = 0; i < bytes.length; i++) {
      weights.add(new Weight(keys.get(i).token(), Math.max(1, bytes[i]), keys.get(i)));
    }
    return combine(weights);
  }

  /** The same weight for each key. The weights have no keys, so no partition is shared. */
  static List<Weight> even(List<PartitionKey> keys, long bytes) {
    return combine(keys.stream().map(key -> new Weight(key.token(), bytes, null)).toList());
  }

  /**
   * Replaces weights below {@code least} with fewer of that size, since their number would
   * otherwise grow as files times splits. Each file has its own {@code phase}, so that the files do
   * not all put their weights at the same tokens.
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
        PartitionKey key = keyLength(same) >= keyLength(weight) ? same.key() : weight.key();
        combined.set(last, new Weight(same.token(), same.bytes() + weight.bytes(), key));
      }
    }
    return combined;
  }

  private static int keyLength(Weight weight) {
    return weight.key() == null ? -1 : weight.key().bytes().length;
  }
}
