package io.colonnade.storage.files;

import io.colonnade.storage.files.Weights.Weight;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Outline;
import io.colonnade.storage.sstable.SizeProfile;
import io.colonnade.storage.sstable.merge.PartitionCutter.Candidate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Sizes from the profile that was recorded when the file was written. */
record RecordedSizes(Outline outline, SizeProfile profile) implements FileSizes {
  @Override
  public List<Weight> weights(long spacing, long grain, long least) {
    List<Weight> weights = new ArrayList<>();
    long start = outline.tokens().start();
    for (SizeProfile.Step step : profile.steps()) {
      // Tokens are hashes, so a step's small partitions lie evenly over its range.
      long pieces =
          Math.max(1, Math.min(step.partitions(), step.bytes() / Math.max(spacing, least)));
      long width = Long.divideUnsigned(step.token() - start, pieces);
      PartitionKey key = step.partitions() == 1 ? PartitionKey.before(step.token()) : null;
      for (long later = pieces - 1; later >= 0; later--) {
        weights.add(new Weight(step.token() - later * width, step.bytes() / pieces, key));
      }
      start = step.token();
    }
    return Weights.thin(
        weights,
        least,
        new SplittableRandom(outline.tokens().end() + outline.dataLength()).nextLong(least));
  }

  @Override
  public long[] measure(List<PartitionKey> keys) {
    long[] bytes = new long[keys.size()];
    int i = 0;
    for (SizeProfile.Step step : profile.steps()) {
      for (; i < bytes.length && keys.get(i).token() <= step.token(); i++) {
        if (step.partitions() > 1 || keys.get(i).token() == step.token()) {
          bytes[i] = step.bytes() / step.partitions();
        }
      }
    }
    return bytes;
  }

  @Override
  public List<Candidate> cuts(TableSchema schema, PartitionKey key, Slice within, long spacing) {
    ClusteringOrder order = new ClusteringOrder(schema.clustering());
    List<Candidate> candidates = new ArrayList<>();
    long previous = 0;
    for (SizeProfile.Cut cut : profile.cuts()) {
      if (cut.token() == key.token()) {
        if (order.compare(within.start(), cut.position()) < 0
            && order.compare(cut.position(), within.end()) < 0) {
          candidates.add(new Candidate(cut.position(), cut.offset() - previous));
        }
        previous = cut.offset();
      }
    }
    return candidates;
  }
}
