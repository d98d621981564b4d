package io.colonnade.storage.files;

import io.colonnade.storage.model.ring.TokenRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Cuts the ring into splits without opening a file. Tokens are hashes, so each file's bytes are
 * taken to lie evenly over its ranges. Cuts move to nearby borders of those ranges, since a split
 * that crosses a border needs the files of both sides.
 */
final class RingDensity {
  /** The tokens at which some file's range starts or ends, with both ends of the ring. */
  private final long[] borders;

  /** The stored bytes up to each border. */
  private final double[] before;

  RingDensity(FileSet set) {
    TreeMap<Long, Double> changes = new TreeMap<>(Map.of(Long.MIN_VALUE, 0.0, Long.MAX_VALUE, 0.0));
    for (FileSet.Group group : set.groups()) {
      double bytes =
          group.files().stream()
              .map(set.files()::get)
              .mapToDouble(file -> file.share() * Survey.storedBytes(file))
              .sum();
      // A file of one partition has next to no width, and must not drown the others' densities.
      double density = bytes / Math.max(group.fraction(), 1e-9);
      for (TokenRange range : group.ranges()) {
        changes.merge(range.start(), density, Double::sum);
        changes.merge(range.end(), -density, Double::sum);
      }
    }
    borders = changes.keySet().stream().mapToLong(Long::longValue).toArray();
    double[] steps = changes.values().stream().mapToDouble(Double::doubleValue).toArray();
    before = new double[borders.length];
    double density = 0;
    for (int i = 1; i < borders.length; i++) {
      density += steps[i - 1];
      double fraction = new TokenRange(borders[i - 1], borders[i]).fraction();
      before[i] = before[i - 1] + Math.max(0, density) * fraction;
    }
  }

  /** At most so many ranges of about equal bytes, which together are the ring. */
  List<TokenRange> cut(int count) {
    double target = before[before.length - 1] / count;
    List<TokenRange> ranges = new ArrayList<>();
    long start = Long.MIN_VALUE;
    // Each cut at a border is the last of some pieces, which share the bytes since the previous
    // one.
    int done = 0;
    double doneBytes = 0;
    for (int number = 1; number <= count; number++) {
      int border = number == count ? borders.length - 1 : nearestBorder(number * target);
      if (number < count && Math.abs(before[border] - number * target) >= target / 2) {
        continue;
      }
      double pieceBytes = (before[border] - doneBytes) / (number - done);
      for (int piece = 1; piece <= number - done; piece++) {
        long end =
            piece == number - done ? borders[border] : tokenAt(doneBytes + piece * pieceBytes);
        if (end > start) {
          ranges.add(new TokenRange(start, end));
          start = end;
        }
      }
      done = number;
      doneBytes = before[border];
    }
    return ranges;
  }

  private int nearestBorder(double bytes) {
    int after = borderAfter(bytes);
    return before[after] - bytes < bytes - before[after - 1] ? after : after - 1;
  }

  private long tokenAt(double bytes) {
    int after = borderAfter(bytes);
    double part = (bytes - before[after - 1]) / (before[after] - before[after - 1]);
    double start = borders[after - 1];
    return (long) (start + (part > 0 ? Math.min(1, part) * (borders[after] - start) : 0));
  }

  private int borderAfter(double bytes) {
    int found = Arrays.binarySearch(before, bytes);
    return Math.max(1, Math.min(before.length - 1, found >= 0 ? found : -found - 1));
  }
}
