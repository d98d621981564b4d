package io.colonnade.storage.model.ring;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A set of tokens, as ascending ranges that neither overlap nor touch. */
public record TokenRanges(List<TokenRange> ranges) implements Serializable {
  /** Takes ranges in any order, overlapping or not. */
  public TokenRanges {
    List<TokenRange> joined = new ArrayList<>();
    for (TokenRange range :
        ranges.stream().sorted(Comparator.comparingLong(TokenRange::start)).toList()) {
      int last = joined.size() - 1;
      if (last < 0 || joined.get(last).end() < range.start()) {
        joined.add(range);
      } else if (joined.get(last).end() < range.end()) {
        joined.set(last, new TokenRange(joined.get(last).start(), range.end()));
      }
    }
    ranges = List.copyOf(joined);
  }

  public boolean contains(long token) {
    int found = firstReaching(token);
    return found < ranges.size() && ranges.get(found).contains(token);
  }

  /** The parts of these ranges that lie within another. */
  public List<TokenRange> within(TokenRange bounds) {
    List<TokenRange> parts = new ArrayList<>();
    for (TokenRange range : ranges.subList(firstReaching(bounds.start() + 1), ranges.size())) {
      if (!range.overlaps(bounds)) {
        break;
      }
      parts.add(
          new TokenRange(
              Math.max(range.start(), bounds.start()), Math.min(range.end(), bounds.end())));
    }
    return parts;
  }

  /** The index of the first range that ends at or after a token. */
  private int firstReaching(long token) {
    int low = 0;
    for (int high = ranges.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (ranges.get(middle).end() < token) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
