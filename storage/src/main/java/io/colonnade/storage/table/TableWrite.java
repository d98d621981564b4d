package io.colonnade.storage.table;

import java.io.Serializable;
import java.util.List;

/** A write in progress, on the driver. Creating one does not change the table. */
public interface TableWrite {
  /** Called once, just before the tasks start. */
  Writers start();

  /** Commits the work of the tasks, given the receipt of one attempt of each. */
  void commit(List<Receipt> receipts);

  /** Commits, and uses {@code copier} to run a copy of cells as a job if the commit needs one. */
  default void commit(List<Receipt> receipts, Copier copier) {
    commit(receipts);
  }

  /**
   * Turns an append that has not started into a statement that also deletes rows, and updates the
   * append's columns.
   *
   * @param operation what a store's history calls it
   */
  default TableEdit asEdit(String operation) {
    throw new IllegalStateException("Only an append to a stored table can become an edit");
  }

  /** False if retrying a task would apply its writes twice, as for counters. */
  default boolean mayRepeatTasks() {
    return true;
  }

  /** Undoes what can be undone, given the receipts of the tasks that finished. */
  void abort(List<Receipt> receipts);

  /** Runs a {@link CellCopy}, for example as a Spark job, and returns the number of rows. */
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
