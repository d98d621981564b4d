package io.colonnade.storage.backend.cluster.write;

import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowEditor;
import io.colonnade.storage.table.TableEdit;
import io.colonnade.storage.table.TableWrite;
import java.util.List;

/**
 * An UPDATE, MERGE or DELETE whose tasks change the table itself.
 *
 * @param timestamp that of its changes. It is taken before the statement reads, so that what other
 *     clients write while it runs wins, as if the statement had ended at once
 */
record ClusterEdit(ClusterWrite writers, long timestamp) implements TableEdit, TableEdit.Editors {
  @Override
  public Editors editors() {
    return this;
  }

  @Override
  public RowEditor open(int task, long attempt, Counters counters) {
    return new ClusterRowEditor(writers, timestamp, attempt, counters);
  }

  @Override
  public void commit(List<TableWrite.Receipt> receipts) {
    // Each task's changes were applied before it finished.
  }

  @Override
  public void abort() {
    // What was sent cannot be taken back.
  }
}
