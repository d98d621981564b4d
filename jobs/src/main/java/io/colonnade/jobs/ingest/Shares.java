package io.colonnade.jobs.ingest;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Deals blocks to tasks in stretches of the token ring with about equal work, so that a task's
 * memory does not grow with the input or with one pet, and its files overlap no other task's.
 *
 * @param starts where each task but the first begins
 */
@DefaultSerializer(JavaSerializer.class)
record Shares(List<Place> starts) implements Serializable {
  /** Work is counted in readings. A block costs so many beside its own. */
  private static final int WORK_A_BLOCK = 8;

  private static final int WORK_A_SAMPLE = 1 << 13;
  private static final int WORK_FOR_ANOTHER_CORE = 1 << 18;

  /** About what a store's writer sorts into one file. */
  private static final int MOST_WORK_A_TASK = 1 << 21;

  /** A block's place: by its pet's token, and within a pet by time. */
  @DefaultSerializer(JavaSerializer.class)
  record Place(long token, long window) implements Comparable<Place>, Serializable {
    @Override
    public int compareTo(Place other) {
      return token != other.token
          ? Long.compare(token, other.token)
          : Long.compare(window, other.window);
    }
  }

  /** Notes a block's place once for each stretch of work that ends in it. */
  static final class Sampler implements Parcel.Visitor {
    private final List<Place> samples;
    private int work;

    /** Each piece starts somewhere else in a stretch, or small ones would never be sampled. */
    Sampler(int piece, List<Place> samples) {
      this.samples = samples;
      work = new SplittableRandom(piece).nextInt(WORK_A_SAMPLE);
    }

    @Override
    public void visit(Place place, int readings) {
      for (work += WORK_A_BLOCK + readings; work >= WORK_A_SAMPLE; work -= WORK_A_SAMPLE) {
        samples.add(place);
      }
    }
  }

  static Shares of(List<Place> samples, int cores) {
    List<Place> sorted = samples.stream().sorted().toList();
    long work = (long) sorted.size() * WORK_A_SAMPLE;
    // Whole waves of tasks leave no core idle at the end.
    long waves = 1 + work / MOST_WORK_A_TASK / cores;
    int tasks = (int) Math.min(waves * cores, 1 + work / WORK_FOR_ANOTHER_CORE);
    return new Shares(
        IntStream.range(1, tasks)
            .mapToObj(task -> sorted.get((int) ((long) task * sorted.size() / tasks)))
            .distinct()
            .toList());
  }

  int tasks() {
    return starts.size() + 1;
  }

  int taskOf(Place place) {
    return Math.abs(Collections.binarySearch(starts, place) + 1);
  }
}
