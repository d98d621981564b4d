package io.colonnade.jobs.ingest.shuffle;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.storage.TaskCount;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Range-partitions readings by token and time, into tasks of about equal work. A task's memory then
 * grows neither with the input nor with one pet, and its SSTables overlap no other task's.
 *
 * @param starts where each task but the first begins
 */
@DefaultSerializer(JavaSerializer.class)
public record RangeBounds(List<Key> starts) implements Serializable {
  /** Work is counted in readings. Each pet of a run adds this overhead to its own. */
  private static final int WORK_A_PET = 8;

  private static final int WORK_A_SAMPLE = 1 << 13;
  private static final int WORK_FOR_ANOTHER_CORE = 1 << 18;

  /** About what a store's writer sorts into one file. */
  private static final int MOST_WORK_A_TASK = 1 << 21;

  /** Orders readings by their pet's token, and then by time. */
  @DefaultSerializer(JavaSerializer.class)
  public record Key(long token, long millis) implements Comparable<Key>, Serializable {
    @Override
    public int compareTo(Key other) {
      return token != other.token
          ? Long.compare(token, other.token)
          : Long.compare(millis, other.millis);
    }
  }

  /** Samples the key of one reading for every {@link #WORK_A_SAMPLE} units of work. */
  public static final class Sampler {
    private final List<Key> samples;
    private int work;

    /** Starts at a random offset, since a small split would otherwise never be sampled. */
    public Sampler(int split, List<Key> samples) {
      this.samples = samples;
      work = new SplittableRandom(split).nextInt(WORK_A_SAMPLE);
    }

    void add(long token, long[] readings, int from, int to) {
      for (work += WORK_A_PET + to - from; work >= WORK_A_SAMPLE; work -= WORK_A_SAMPLE) {
        int sampled = Math.max(from, to - 1 - (work - WORK_A_SAMPLE));
        samples.add(new Key(token, Series.millisOf(readings[sampled])));
      }
    }
  }

  static RangeBounds of(List<Key> samples, int cores) {
    List<Key> sorted = samples.stream().sorted().toList();
    long work = (long) sorted.size() * WORK_A_SAMPLE;
    int tasks = TaskCount.of(1 + work / MOST_WORK_A_TASK, 1 + work / WORK_FOR_ANOTHER_CORE, cores);
    return new RangeBounds(
        IntStream.range(1, tasks)
            .mapToObj(task -> sorted.get((int) ((long) task * sorted.size() / tasks)))
            .distinct()
            .toList());
  }

  int tasks() {
    return starts.size() + 1;
  }

  /** Where the next task begins, or null after the last. */
  @Nullable Key limitOf(int task) {
    return task < starts.size() ? starts.get(task) : null;
  }

  int taskOf(Key key) {
    return Math.abs(Collections.binarySearch(starts, key) + 1);
  }
}
