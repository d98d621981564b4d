package io.colonnade.storage.backend.cluster.write;

import io.colonnade.storage.table.TableEdit;
import io.colonnade.storage.table.TableWrite;
import java.util.List;

/** A write whose tasks change the table itself. */
public record DirectWrite(
    ClusterWrite writers, boolean mayRepeatTasks, Runnable onStart, Runnable onAbort)
    implements TableWrite {
  @Override
  public Writers start() {
    onStart.run();
    return writers;
  }

  @Override
  public TableEdit asEdit(String operation) {
    return new ClusterEdit(writers, Timestamps.clock());
  }

  @Override
  public void commit(List<Receipt> receipts) {
    // Each task's rows were applied before it finished.
  }

  @Override
  public void abort(List<Receipt> receipts) {
    onAbort.run();
  }
}
