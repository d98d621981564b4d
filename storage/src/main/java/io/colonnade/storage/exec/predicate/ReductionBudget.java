package io.colonnade.storage.exec.predicate;

/**
 * Limits the work of one step in reducing a condition. The budget grows with the condition's size,
 * so a long IN list is never refused, while a cross product of many parts is.
 */
final class ReductionBudget {
  /** One listed value can stand for this many keys, as a varint does with its paddings. */
  private static final int PER_TERM = 16;

  private long left;

  private ReductionBudget(long base, Condition condition) {
    left = base + PER_TERM * terms(condition);
  }

  /** The budget for intersecting alternatives, in comparisons of cuts. */
  static ReductionBudget forAlternatives(Condition condition) {
    return new ReductionBudget(10_000_000, condition);
  }

  /** The budget for listing the contents of alternatives, in values, keys and slices. */
  static ReductionBudget forListing(Condition condition) {
    return new ReductionBudget(1_000_000, condition);
  }

  /** Deducts the cost and returns true if that much is left. Otherwise it deducts nothing. */
  boolean trySpend(long cost) {
    if (cost > left) {
      return false;
    }
    left -= cost;
    return true;
  }

  private static long terms(Condition condition) {
    return condition instanceof Condition.In in
        ? 1L + in.values().cuts().size()
        : ((Condition.Junction) condition).parts().stream().mapToLong(ReductionBudget::terms).sum();
  }
}
