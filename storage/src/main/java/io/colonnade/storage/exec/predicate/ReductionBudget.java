package io.colonnade.storage.exec.predicate;

/**
 * The work that one step of reducing a condition may still do. It grows with the condition's size,
 * so a long list is never refused, while a product of many parts is.
 */
final class ReductionBudget {
  /** One value of a list can stand for this many keys, as a varint does with its paddings. */
  private static final int PER_TERM = 16;

  private long left;

  private ReductionBudget(long base, Condition condition) {
    left = base + PER_TERM * terms(condition);
  }

  /** For intersecting boxes, counted in cuts compared. */
  static ReductionBudget forAlternatives(Condition condition) {
    return new ReductionBudget(10_000_000, condition);
  }

  /** For listing the boxes' contents, counted in values, keys and slices made. */
  static ReductionBudget forListing(Condition condition) {
    return new ReductionBudget(1_000_000, condition);
  }

  /** Takes the cost if that much is left, and otherwise takes nothing. */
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
