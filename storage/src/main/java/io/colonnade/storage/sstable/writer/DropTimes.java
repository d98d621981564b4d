package io.colonnade.storage.sstable.writer;

import io.colonnade.storage.sstable.ByteOutput;
import java.util.Arrays;

/**
 * The histogram of the times at which a server may drop tombstones and expired cells, in at most
 * 100 bins.
 */
final class DropTimes {
  private static final int MAX_BINS = 100;

  /** Each bin's time is rounded up, so that the server never expects a drop too soon. */
  private long[] times = new long[MAX_BINS + 1];

  private long[] counts = new long[MAX_BINS + 1];
  private int size;
  private long binSeconds = 60;

  void add(long seconds, long count) {
    addToBin(seconds, count);
    while (size > MAX_BINS) {
      long[] oldTimes = times;
      long[] oldCounts = counts;
      times = new long[oldTimes.length];
      counts = new long[oldCounts.length];
      size = 0;
      binSeconds *= 2;
      for (int i = 0; i < oldTimes.length; i++) {
        addToBin(oldTimes[i], oldCounts[i]);
      }
    }
  }

  private void addToBin(long seconds, long count) {
    long time = Math.min(Integer.MAX_VALUE - 1, seconds + Math.floorMod(-seconds, binSeconds));
    int bin = Arrays.binarySearch(times, 0, size, time);
    if (bin < 0) {
      bin = -bin - 1;
      System.arraycopy(times, bin, times, bin + 1, size - bin);
      System.arraycopy(counts, bin, counts, bin + 1, size - bin);
      times[bin] = time;
      counts[bin] = 0;
      size++;
    }
    counts[bin] += count;
  }

  void writeTo(ByteOutput out) {
    out.putInt(MAX_BINS);
    out.putInt(size);
    for (int i = 0; i < size; i++) {
      out.putDouble((double) times[i]);
      out.putLong(Math.min(Integer.MAX_VALUE, counts[i]));
    }
  }
}
