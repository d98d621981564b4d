package io.colonnade.connector.extension.series;

import java.util.Arrays;

/** Counts how often each number occurs, to find exact percentiles. Generated code calls it. */
public final class ValueCounts {
  private final double[] fractions;
  private final boolean floating;
  private final boolean weighsEnds;

  /** An open-addressing table, at most a quarter full while it is small and then half. */
  private long[] keys = new long[64];

  private long[] counts = new long[64];
  private int[] usedSlots = new int[32];
  private int distinct;

  /** The distinct values in order, and how many values are at most each. */
  private long[] sorted = new long[0];

  private long[] atMost = new long[0];

  /**
   * @param floating whether the values are added as doubles
   * @param weighsEnds whether to interpolate as a weighted sum, or else by a share of the
   *     difference
   */
  public ValueCounts(double[] fractions, boolean floating, boolean weighsEnds) {
    this.fractions = fractions;
    this.floating = floating;
    this.weighsEnds = weighsEnds;
  }

  public void addFloating(double value) {
    add(ordered(Double.doubleToLongBits(value)));
  }

  public void add(long key) {
    int slot = slotOf(key);
    if (counts[slot]++ == 0) {
      keys[slot] = key;
      usedSlots[distinct++] = slot;
      if (distinct >= keys.length / (keys.length < 4096 ? 4 : 2)) {
        grow();
      }
    }
  }

  public boolean isEmpty() {
    return distinct == 0;
  }

  public void clear() {
    for (int i = 0; i < distinct; i++) {
      counts[usedSlots[i]] = 0;
    }
    distinct = 0;
  }

  /** The percentile for each fraction. There must be a value. */
  public double[] percentiles() {
    if (sorted.length < distinct) {
      sorted = new long[usedSlots.length];
      atMost = new long[usedSlots.length];
    }
    for (int i = 0; i < distinct; i++) {
      sorted[i] = keys[usedSlots[i]];
    }
    Arrays.sort(sorted, 0, distinct);
    long total = 0;
    for (int i = 0; i < distinct; i++) {
      total += counts[slotOf(sorted[i])];
      atMost[i] = total;
    }
    double[] percentiles = new double[fractions.length];
    for (int i = 0; i < fractions.length; i++) {
      percentiles[i] = interpolate((total - 1) * fractions[i]);
    }
    return percentiles;
  }

  private double interpolate(double position) {
    long below = (long) Math.floor(position);
    long above = (long) Math.ceil(position);
    long lowKey = keyAt(below);
    long highKey = keyAt(above);
    double low = value(lowKey);
    double high = value(highKey);
    if (lowKey == highKey || (floating && low == high)) {
      return low;
    }
    return weighsEnds
        ? (above - position) * low + (position - below) * high
        : low + (position - below) * (high - low);
  }

  private long keyAt(long position) {
    int found = Arrays.binarySearch(atMost, 0, distinct, position + 1);
    return sorted[found < 0 ? -found - 1 : found];
  }

  private double value(long key) {
    return floating ? Double.longBitsToDouble(ordered(key)) : (double) key;
  }

  /** Turns a double's bits into a long that sorts as the double does, and back. */
  private static long ordered(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }

  private int slotOf(long key) {
    int mask = keys.length - 1;
    int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
    while (counts[slot] != 0 && keys[slot] != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    long[] oldKeys = keys;
    long[] oldCounts = counts;
    keys = new long[Math.multiplyExact(2, oldKeys.length)];
    counts = new long[keys.length];
    usedSlots = Arrays.copyOf(usedSlots, oldKeys.length);
    for (int i = 0; i < distinct; i++) {
      int old = usedSlots[i];
      int slot = slotOf(oldKeys[old]);
      keys[slot] = oldKeys[old];
      counts[slot] = oldCounts[old];
      usedSlots[i] = slot;
    }
  }
}
