package io.colonnade.storage.sstable.writer;

import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.SizeProfile;
import java.util.ArrayList;
import java.util.List;

/** Builds a file's {@link SizeProfile} in bounded memory, by coarsening it as the file grows. */
final class ProfileCollector {
  private static final int MIN_STEPS = 32;
  private static final int MAX_STEPS = 256;
  private static final int BYTES_PER_STEP = 16 << 10;
  private static final int MAX_PENDING = 8 * MAX_STEPS;

  private List<SizeProfile.Step> steps = new ArrayList<>();
  private List<SizeProfile.Cut> cuts = new ArrayList<>();

  /**
   * The target size of a step. A partition this large has its own step, and smaller ones share
   * steps.
   */
  private long stepBytes = 1;

  private long token;
  private long openToken;
  private long openBytes;
  private long openPartitions;

  void startPartition(long nextToken) {
    token = nextToken;
  }

  /** Notes that a block of the row index starts here. */
  void addBlock(Values prefix, boolean after, long offset, long dataLength) {
    if (isFarEnough(token, offset)) {
      Values shortened = StatisticsCollector.shortened(prefix);
      if (shortened.size() > 0) {
        cuts.add(new SizeProfile.Cut(token, offset, new Position(shortened, after)));
        coarsenIfFull(dataLength);
      }
    }
  }

  void endPartition(long bytes, long dataLength) {
    add(token, bytes, 1);
    coarsenIfFull(dataLength);
  }

  SizeProfile finish(long dataLength) {
    long wanted = Math.max(MIN_STEPS, Math.min(MAX_STEPS, dataLength / BYTES_PER_STEP));
    if (steps.size() > wanted || cuts.size() > wanted) {
      coarsen(dataLength / wanted);
    }
    endOpenStep();
    return new SizeProfile(steps, cuts);
  }

  private void coarsenIfFull(long dataLength) {
    if (steps.size() > MAX_PENDING || cuts.size() > MAX_PENDING) {
      coarsen(dataLength / (2 * MAX_STEPS));
    }
  }

  private void coarsen(long newStepBytes) {
    endOpenStep();
    stepBytes = Math.max(stepBytes, newStepBytes);
    List<SizeProfile.Step> fineSteps = steps;
    steps = new ArrayList<>();
    fineSteps.forEach(step -> add(step.token(), step.bytes(), step.partitions()));
    List<SizeProfile.Cut> fineCuts = cuts;
    cuts = new ArrayList<>();
    for (SizeProfile.Cut cut : fineCuts) {
      if (isFarEnough(cut.token(), cut.offset())) {
        cuts.add(cut);
      }
    }
  }

  private boolean isFarEnough(long partition, long offset) {
    SizeProfile.Cut last = cuts.isEmpty() ? null : cuts.get(cuts.size() - 1);
    return offset - (last != null && last.token() == partition ? last.offset() : 0) >= stepBytes;
  }

  private void add(long lastToken, long bytes, long partitions) {
    if (bytes >= stepBytes) {
      endOpenStep();
    }
    openToken = lastToken;
    openBytes += bytes;
    openPartitions += partitions;
    if (openBytes >= stepBytes) {
      endOpenStep();
    }
  }

  private void endOpenStep() {
    if (openPartitions > 0) {
      steps.add(new SizeProfile.Step(openToken, openBytes, openPartitions));
      openBytes = 0;
      openPartitions = 0;
    }
  }
}
