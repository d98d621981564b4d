package io.colonnade.jobs.heartrate;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sums, for one bucket after another, how long each of a pet's rates holds. */
final class HeldTime {
  static final long MINUTE = 60_000_000;

  private static final long NEVER = Long.MIN_VALUE;

  private final HeldRates definition;
  private final long gap;
  private final int[] bounds;
  private final long[] inZones;

  /** The latest rate, which holds until {@code expiry} at most. */
  private double rate;

  private long expiry = NEVER;

  /** The sums cover the bucket up to this time. */
  private long now;

  private long covered;
  private double weightedRates;

  HeldTime(HeldRates definition) {
    this.definition = definition;
    gap = TimeUnit.MICROSECONDS.convert(definition.gap());
    bounds = definition.bounds().stream().mapToInt(Integer::intValue).toArray();
    inZones = new long[bounds.length == 0 ? 0 : bounds.length + 1];
  }

  /** Starts new sums. The latest rate may still hold. */
  void startBucket(long start) {
    now = start;
    covered = 0;
    weightedRates = 0;
    Arrays.fill(inZones, 0);
  }

  void add(long[] times, double[] rates, int from, int to) {
    for (int i = from; i < to; i++) {
      holdUntil(times[i]);
      rate = rates[i];
      expiry = times[i] + gap;
    }
  }

  void holdUntil(long time) {
    if (expiry > now) {
      long micros = Math.min(time, expiry) - now;
      covered += micros;
      weightedRates += rate * micros;
      if (bounds.length > 0) {
        int zone = 0;
        for (int bound : bounds) {
          zone += rate >= bound ? 1 : 0;
        }
        inZones[zone] += micros;
      }
    }
    now = time;
  }

  void forgetRate() {
    expiry = NEVER;
  }

  /** Separate sums, in which the latest rate goes on holding. */
  HeldTime fork() {
    HeldTime fork = new HeldTime(definition);
    fork.rate = rate;
    fork.expiry = expiry;
    return fork;
  }

  /** Adds the mean over time, the hours covered and the minutes in each zone. */
  void addTo(List<@Nullable Object> row) {
    row.add(weightedRates / covered);
    row.add(covered / (60.0 * MINUTE));
    for (long micros : inZones) {
      row.add(micros / (double) MINUTE);
    }
  }
}
