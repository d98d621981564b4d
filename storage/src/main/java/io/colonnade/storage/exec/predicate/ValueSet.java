package io.colonnade.storage.exec.predicate;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A set of values of one column, stored as cuts. Going up from the lowest value, membership flips
 * at each cut, so {@code 1 <= v < 5} has a cut before 1 and a cut before 5.
 *
 * @param hasNull whether null is a member
 * @param hasLowest whether the values below the first cut are members
 * @param cuts in strictly ascending order
 */
public record ValueSet(boolean hasNull, boolean hasLowest, List<Cut> cuts) implements Serializable {
  public static final ValueSet ALL = new ValueSet(true, true, List.of());
  public static final ValueSet NONE = new ValueSet(false, false, List.of());
  public static final ValueSet NULL = new ValueSet(true, false, List.of());
  public static final ValueSet NOT_NULL = new ValueSet(false, true, List.of());

  /** The gap just before or just after a value. */
  public record Cut(Datum value, boolean after) implements Comparable<Cut>, Serializable {
    @Override
    public int compareTo(Cut other) {
      int order = value.compareTo(other.value);
      return order != 0 ? order : Boolean.compare(after, other.after);
    }
  }

  /** The values between two cuts; a missing cut leaves that side open. */
  record Range(@Nullable Cut low, @Nullable Cut high) {
    /** The range's only value, if it is a single one. */
    @Nullable Datum point() {
      return low != null && high != null && low.value.compareTo(high.value) == 0 ? low.value : null;
    }
  }

  public static ValueSet of(Collection<Datum> values) {
    List<Cut> cuts = new ArrayList<>();
    for (Datum value : new TreeSet<>(values)) {
      cuts.add(new Cut(value, false));
      cuts.add(new Cut(value, true));
    }
    return new ValueSet(false, false, cuts);
  }

  public static ValueSet below(Datum value, boolean inclusive) {
    return new ValueSet(false, true, List.of(new Cut(value, inclusive)));
  }

  public static ValueSet above(Datum value, boolean inclusive) {
    return new ValueSet(false, false, List.of(new Cut(value, !inclusive)));
  }

  public ValueSet complement() {
    return new ValueSet(!hasNull, !hasLowest, cuts);
  }

  public ValueSet withNull(boolean member) {
    return new ValueSet(member, hasLowest, cuts);
  }

  public ValueSet union(ValueSet other) {
    return complement().intersection(other.complement()).complement();
  }

  public ValueSet intersection(ValueSet other) {
    List<Cut> merged = new ArrayList<>();
    boolean inThis = hasLowest;
    boolean inOther = other.hasLowest;
    int i = 0;
    int j = 0;
    while (i < cuts.size() || j < other.cuts.size()) {
      int order =
          i == cuts.size()
              ? 1
              : j == other.cuts.size() ? -1 : cuts.get(i).compareTo(other.cuts.get(j));
      Cut cut = order <= 0 ? cuts.get(i) : other.cuts.get(j);
      boolean wasInBoth = inThis && inOther;
      if (order <= 0) {
        inThis = !inThis;
        i++;
      }
      if (order >= 0) {
        inOther = !inOther;
        j++;
      }
      if (wasInBoth != (inThis && inOther)) {
        merged.add(cut);
      }
    }
    return new ValueSet(hasNull && other.hasNull, hasLowest && other.hasLowest, merged);
  }

  /** The members other than null, in rising order. */
  List<Range> ranges() {
    List<Range> ranges = new ArrayList<>();
    for (int low = hasLowest ? -1 : 0; low < cuts.size(); low += 2) {
      ranges.add(
          new Range(
              low < 0 ? null : cuts.get(low), low + 1 < cuts.size() ? cuts.get(low + 1) : null));
    }
    return ranges;
  }
}
