package io.colonnade.storage.table;

import java.io.Serializable;
import java.util.List;

/**
 * An UPDATE, MERGE or DELETE in progress, on the driver. It must be created before the statement
 * reads the table, and creating it changes nothing.
 */
public interface TableEdit {
  Editors editors();

  /** Commits the work of the tasks. A store refuses if another commit has changed its rows. */
  void commit(List<TableWrite.Receipt> receipts);

  /** Undoes what can be undone. */
  void abort();

  /** Opens editors on executors. {@code attempt} is unique among all attempts of all tasks. */
  interface Editors extends Serializable {
    RowEditor open(int task, long attempt, Counters counters);
  }
}
