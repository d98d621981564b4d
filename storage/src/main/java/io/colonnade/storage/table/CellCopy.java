package io.colonnade.storage.table;

import java.util.ArrayList;
import java.util.List;

/** A copy of raw cells from a scan into a write, with one task for each split. */
public record CellCopy(ScanPlan<CellReader> cells, TableWrite write) {
  /** Runs every task in the calling thread and commits. Returns the number of rows written. */
  public long run() {
    List<TableWrite.Receipt> receipts = new ArrayList<>();
    try {
      TableWrite.Writers writers = write.start();
      for (Split split : cells.splits()) {
        int task = receipts.size();
        receipts.add(runTask(cells.readers(), split, writers, task, task, () -> {}));
      }
    } catch (RuntimeException e) {
      write.abort(receipts);
      throw e;
    }
    write.commit(receipts);
    return receipts.stream().mapToLong(TableWrite.Receipt::rows).sum();
  }

  /**
   * Copies one split as one attempt of a task.
   *
   * @param checkCancelled runs every few rows, and throws to stop the copy
   */
  public static TableWrite.Receipt runTask(
      ScanPlan.Readers<CellReader> readers,
      Split split,
      TableWrite.Writers writers,
      int task,
      long attempt,
      Runnable checkCancelled) {
    Counters counters = new Counters();
    try (CellReader reader = readers.open(split, counters);
        CellWriter writer = writers.cells(task, attempt, counters)) {
      reader.drainTo(writer, checkCancelled);
      return writer.finish();
    }
  }
}
