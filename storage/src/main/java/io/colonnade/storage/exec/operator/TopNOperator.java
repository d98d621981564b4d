package io.colonnade.storage.exec.operator;

import io.colonnade.storage.exec.operator.Limit.SortKey;
import io.colonnade.storage.exec.predicate.VectorOrder;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the first N rows in an order. It collects the rows that beat the current Nth best, and
 * trims them to N whenever there are more than 2N, so most rows cost one comparison.
 */
public final class TopNOperator extends Operator {
  private final int limit;
  private final SortKey[] keys;
  private final int[] columns;

  // Each candidate is a run of its own, so its run index equals its row index.
  private Batch candidates;
  private Batch spare;
  private boolean hasThreshold;
  private boolean done;

  public TopNOperator(BatchReader input, List<Field> fields, Limit limit) {
    super(input);
    this.limit = limit.rows();
    keys = limit.order().toArray(SortKey[]::new);
    columns = limit.order().stream().mapToInt(key -> fields.indexOf(key.field())).toArray();
    candidates = Field.newBatch(fields);
    spare = Field.newBatch(fields);
  }

  @Override
  public @Nullable Batch next() {
    if (done || limit == 0) {
      return null;
    }
    done = true;
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      for (int run = 0; run < batch.runs(); run++) {
        offerRun(batch, run);
      }
    }
    keepBest();
    return candidates.rows() > 0 ? candidates : null;
  }

  /**
   * Runs are often sorted. Starting from the better end makes nearly all rows fail the threshold.
   */
  private void offerRun(Batch batch, int run) {
    int first = batch.runStart(run);
    int last = batch.runEnd(run) - 1;
    boolean backwards = compare(batch, run, last, batch, run, first) < 0;
    for (int i = 0; i <= last - first; i++) {
      int row = backwards ? last - i : first + i;
      if (!hasThreshold || compare(batch, run, row, candidates, limit - 1, limit - 1) < 0) {
        copyRow(batch, run, row, candidates);
        if (candidates.rows() > 2L * limit) {
          keepBest();
          hasThreshold = true;
        }
      }
    }
  }

  private void keepBest() {
    Batch all = candidates;
    Integer[] order = new Integer[all.rows()];
    Arrays.setAll(order, row -> row);
    Arrays.sort(order, (a, b) -> compare(all, a, a, all, b, b));
    spare.clear();
    for (int i = 0; i < Math.min(limit, order.length); i++) {
      copyRow(all, order[i], order[i], spare);
    }
    candidates = spare;
    spare = all;
  }

  private int compare(Batch a, int aRun, int aRow, Batch b, int bRun, int bRow) {
    for (int i = 0; i < keys.length; i++) {
      Vector left = a.vector(columns[i]);
      Vector right = b.vector(columns[i]);
      boolean perRun = a.isPerRun(columns[i]);
      int aIndex = perRun ? aRun : aRow;
      int bIndex = perRun ? bRun : bRow;
      int order = Boolean.compare(left.isNull(aIndex), right.isNull(bIndex));
      if (order != 0) {
        return keys[i].nullsFirst() ? -order : order;
      }
      order = left.isNull(aIndex) ? 0 : VectorOrder.compare(left, aIndex, right, bIndex);
      if (order != 0) {
        return keys[i].descending() ? -order : order;
      }
    }
    return 0;
  }
}
