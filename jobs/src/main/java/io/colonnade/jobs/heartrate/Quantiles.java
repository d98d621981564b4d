package io.colonnade.jobs.heartrate;

import java.util.Arrays;

/** Exact quantiles of rates. Whole rates are counted, so only fractions take memory. */
final class Quantiles {
  private final long[] counts = new long[1024];
  private int lowest = counts.length;
  private int highest = -1;
  private double[] others = new double[16];
  private int otherCount;
  private boolean sorted;
  private long size;

  void add(double rate) {
    int whole = (int) rate;
    if (whole == rate && whole >= 0 && whole < counts.length) {
      counts[whole]++;
      lowest = Math.min(lowest, whole);
      highest = Math.max(highest, whole);
    } else {
      if (otherCount == others.length) {
        others = Arrays.copyOf(others, 2 * otherCount);
      }
      others[otherCount++] = rate;
      sorted = false;
    }
    size++;
  }

  long size() {
    return size;
  }

  /** Interpolates between the two nearest rates, as Spark's {@code percentile} does. */
  double at(double fraction) {
    if (!sorted) {
      Arrays.sort(others, 0, otherCount);
      sorted = true;
    }
    double position = (size - 1) * fraction;
    long below = (long) position;
    double low = ranked(below);
    double high = position == below ? low : ranked(below + 1);
    return low == high ? low : (below + 1 - position) * low + (position - below) * high;
  }

  private double ranked(long rank) {
    long ahead = rank;
    int other = 0;
    for (int whole = lowest; whole <= highest; whole++) {
      for (; other < otherCount && others[other] < whole; other++) {
        if (ahead-- == 0) {
          return others[other];
        }
      }
      ahead -= counts[whole];
      if (ahead < 0) {
        return whole;
      }
    }
    return others[other + (int) ahead];
  }

  void clear() {
    Arrays.fill(counts, Math.min(lowest, highest + 1), highest + 1, 0);
    lowest = counts.length;
    highest = -1;
    otherCount = 0;
    size = 0;
  }
}
