package io.colonnade.storage.table;

import java.io.Serializable;
import java.util.List;

/**
 * A planned scan. Its splits together return each row exactly once. There may be no splits.
 *
 * @param <R> the type of reader that opens a split
 * @param size the estimated size of the result
 */
public record ScanPlan<R>(
    List<Split> splits, Readers<R> readers, Guarantees guarantees, SizeEstimate size) {

  /** Opens splits on executors. */
  @FunctionalInterface
  public interface Readers<R> extends Serializable {
    R open(Split split, Counters counters);
  }
}
