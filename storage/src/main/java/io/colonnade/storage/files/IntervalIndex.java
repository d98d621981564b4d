package io.colonnade.storage.files;

import io.colonnade.storage.model.ring.TokenRange;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * An interval tree in arrays. The intervals are sorted by their starts. The middle element of a
 * part of the arrays is the root of that part, and records the highest end within it.
 */
final class IntervalIndex {
  private record Owned(TokenRange range, int owner) {}

  private final long[] starts;
  private final long[] ends;
  private final long[] highestEnds;
  private final int[] owners;

  /** Takes the ranges of each owner. */
  IntervalIndex(List<List<TokenRange>> ranges) {
    List<Owned> all = new ArrayList<>();
    for (int owner = 0; owner < ranges.size(); owner++) {
      for (TokenRange range : ranges.get(owner)) {
        all.add(new Owned(range, owner));
      }
    }
    all.sort(Comparator.comparingLong(owned -> owned.range().start()));
    starts = all.stream().mapToLong(owned -> owned.range().start()).toArray();
    ends = all.stream().mapToLong(owned -> owned.range().end()).toArray();
    owners = all.stream().mapToInt(Owned::owner).toArray();
    highestEnds = new long[ends.length];
    build(0, ends.length);
  }

  /** Marks the owners of the tokens above {@code start} up to and including {@code end}. */
  void mark(long start, long end, BitSet found) {
    mark(0, ends.length, start, end, found);
  }

  private void mark(int low, int high, long start, long end, BitSet found) {
    int root = (low + high) >>> 1;
    if (low == high || highestEnds[root] <= start) {
      return;
    }
    mark(low, root, start, end, found);
    if (starts[root] < end) {
      if (ends[root] > start) {
        found.set(owners[root]);
      }
      mark(root + 1, high, start, end, found);
    }
  }

  private long build(int low, int high) {
    if (low == high) {
      return Long.MIN_VALUE;
    }
    int root = (low + high) >>> 1;
    highestEnds[root] = Math.max(ends[root], Math.max(build(low, root), build(root + 1, high)));
    return highestEnds[root];
  }
}
