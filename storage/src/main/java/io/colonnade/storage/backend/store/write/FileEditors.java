package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowEditor;
import io.colonnade.storage.table.TableEdit;
import io.colonnade.storage.table.TableWrite;
import java.util.List;

/**
 * Opens the editors for the tasks of one statement.
 *
 * @param deletionTimestamp above all that the store has assigned. The commit must give the updates
 *     and inserts higher ones still
 */
public record FileEditors(FileWriters writers, long deletionTimestamp)
    implements TableEdit.Editors {
  /** The files of a finished task. */
  record Edited(List<TableWrite.Receipt> parts) implements TableWrite.Receipt {
    @Override
    public long rows() {
      return parts.stream().mapToLong(TableWrite.Receipt::rows).sum();
    }
  }

  @Override
  public RowEditor open(int task, long attempt, Counters counters) {
    return new FileRowEditor(this, task, attempt, counters);
  }

  public TaskFiles files(List<TableWrite.Receipt> receipts) {
    return new TaskFiles(
        writers.workspace(),
        receipts.stream().flatMap(task -> ((Edited) task).parts().stream()).toList());
  }
}
