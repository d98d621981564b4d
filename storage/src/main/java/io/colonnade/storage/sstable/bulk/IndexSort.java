package io.colonnade.storage.sstable.bulk;

import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/** A stable sort of numbered items by a long key each, and by a comparator among equal keys. */
final class IndexSort {
  private static final int RADIX_FROM = 128;
  private static final int INSERTION_UP_TO = 12;

  private final IntBinaryOperator amongEqualKeys;
  private final int[] counts = new int[256];
  private long[] spareKeys = new long[0];
  private int[] spareItems = new int[0];

  IndexSort(IntBinaryOperator amongEqualKeys) {
    this.amongEqualKeys = amongEqualKeys;
  }

  /** Sorts a range of both arrays together. Keys compare as signed numbers. */
  void sort(long[] keys, int[] items, int from, int to) {
    long differingBits = 0;
    boolean sorted = true;
    boolean distinct = true;
    for (int i = from + 1; i < to; i++) {
      differingBits |= keys[i] ^ keys[from];
      sorted &= keys[i - 1] <= keys[i];
      distinct &= keys[i - 1] != keys[i];
    }
    if (sorted && distinct) {
      return;
    }
    if (spareItems.length < to - from) {
      spareItems = new int[Math.max(to - from, Math.min(items.length, spareItems.length * 2))];
      spareKeys = new long[spareItems.length];
    }
    if (!sorted && to - from < RADIX_FROM) {
      insertByKey(keys, items, from, to);
    } else if (!sorted) {
      for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
        if (((differingBits >>> shift) & 0xFF) != 0) {
          distributeByByte(keys, items, from, to, shift);
        }
      }
    }
    for (int start = from, end = from; start < to; start = end) {
      while (end < to && keys[end] == keys[start]) {
        end++;
      }
      mergeSort(items, start, end);
    }
  }

  private static void insertByKey(long[] keys, int[] items, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long key = keys[i];
      int item = items[i];
      int at = i;
      for (; at > from && keys[at - 1] > key; at--) {
        keys[at] = keys[at - 1];
        items[at] = items[at - 1];
      }
      keys[at] = key;
      items[at] = item;
    }
  }

  private void distributeByByte(long[] keys, int[] items, int from, int to, int shift) {
    Arrays.fill(counts, 0);
    for (int i = from; i < to; i++) {
      counts[digit(keys[i], shift)]++;
    }
    for (int digit = 0, start = 0; digit < counts.length; digit++) {
      int count = counts[digit];
      counts[digit] = start;
      start += count;
    }
    for (int i = from; i < to; i++) {
      int at = counts[digit(keys[i], shift)]++;
      spareKeys[at] = keys[i];
      spareItems[at] = items[i];
    }
    System.arraycopy(spareKeys, 0, keys, from, to - from);
    System.arraycopy(spareItems, 0, items, from, to - from);
  }

  private static int digit(long key, int shift) {
    return (int) ((key ^ Long.MIN_VALUE) >>> shift) & 0xFF;
  }

  private void mergeSort(int[] items, int from, int to) {
    if (to - from <= INSERTION_UP_TO) {
      for (int i = from + 1; i < to; i++) {
        int item = items[i];
        int at = i;
        for (; at > from && amongEqualKeys.applyAsInt(items[at - 1], item) > 0; at--) {
          items[at] = items[at - 1];
        }
        items[at] = item;
      }
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(items, from, middle);
    mergeSort(items, middle, to);
    if (amongEqualKeys.applyAsInt(items[middle - 1], items[middle]) <= 0) {
      return;
    }
    int leftCount = middle - from;
    System.arraycopy(items, from, spareItems, 0, leftCount);
    for (int left = 0, right = middle, at = from; left < leftCount; at++) {
      boolean takeRight =
          right < to && amongEqualKeys.applyAsInt(spareItems[left], items[right]) > 0;
      items[at] = takeRight ? items[right++] : spareItems[left++];
    }
  }
}
