package io.colonnade.storage.table;

import java.io.Serializable;
import java.util.List;

/** A write in progress, on the driver. Nothing is changed or lost before a task writes. */
public interface TableWrite {
  /** Called once, just before the tasks start. */
  Writers start();

  /** Makes the work of one attempt of each task the table's. */
  void commit(List<Receipt> receipts);

  /** The same, for a caller that can share out the work if the commit has to copy cells. */
  default void commit(List<Receipt> receipts, Copier copier) {
    commit(receipts);
  }

  /** False if a second attempt of a task would double what the first wrote. */
  default boolean mayRepeatTasks() {
    return true;
  }

  /** Undoes what can be undone, given the receipts of the tasks that finished. */
  void abort(List<Receipt> receipts);

  /** Runs a write whose tasks each take one split's cells. */
  interface Copier {
    long copy(ScanPlan<CellReader> cells, TableWrite write);
  }

  /** What a finished task tells the driver. */
  interface Receipt extends Serializable {
    long rows();
  }

  /** Opens writers on executors. {@code attempt} is unique among all attempts of all tasks. */
  interface Writers extends Serializable {
    RowWriter rows(int task, long attempt, Counters counters);

    CellWriter cells(int task, long attempt, Counters counters);
  }
}
