package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.bulk.EditBuffer;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowEditor;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a task's deletions, updates and inserts to separate files. Deletions get their final
 * timestamp at once, because a commit cannot shift that of a partition deletion, nor that of a
 * range in a row index: SSTables store those whole, and not as an offset from the file's lowest.
 */
final class FileRowEditor implements RowEditor {
  private final FileWriters writers;
  private final long deletionTimestamp;
  private final int task;
  private final long attempt;
  private final Counters counters;
  private final AttemptFolder folder;
  private final SortMemory memory;
  private final EditBuffer deletions;
  private final EditBuffer updates;
  private final SortedRunWriter deletionRuns;
  private final SortedRunWriter updateRuns;
  private @Nullable RowWriter inserts;
  private long rows;

  /** How many provisional timestamps the updates use: two for each sorted run. */
  private long span;

  FileRowEditor(FileEditors editors, int task, long attempt, Counters counters) {
    this.task = task;
    this.attempt = attempt;
    this.counters = counters;
    writers = editors.writers();
    deletionTimestamp = editors.deletionTimestamp();
    TableSchema schema = writers.schema();
    // The inserts have a writer of their own, which takes the odd number for its files.
    folder = new AttemptFolder(writers.workspace(), 2 * attempt);
    deletions = new EditBuffer(schema, writers.nowSeconds());
    updates = new EditBuffer(schema, writers.nowSeconds());
    deletionRuns = new SortedRunWriter(folder, schema, List.of(), deletionTimestamp);
    updateRuns = new SortedRunWriter(folder, schema, schema.columns(), 0);
    memory = new SortMemory(writers.bufferBytes());
  }

  @Override
  public Written judge(long writeTime) {
    return writeTime < deletionTimestamp ? Written.BEFORE : Written.IN_THE_FUTURE;
  }

  @Override
  public void delete(Values key) {
    deletions.add(key, List.of(), NO_MARKER);
    added();
  }

  @Override
  public void update(Values key, List<NewValue> values, long markerExpiry) {
    updates.add(key, values, markerExpiry);
    added();
  }

  @Override
  public void write(Values row, long timestamp, int ttl) {
    if (inserts == null) {
      inserts = writers.rows(task, 2 * attempt + 1, counters);
    }
    inserts.write(row, timestamp, ttl);
  }

  @Override
  public TableWrite.Receipt finish() {
    FileReceipt edited =
        folder
            .data()
            .get(
                "write to",
                () -> {
                  spill();
                  return folder.keep(
                      new FileReceipt(rows, deletionRuns.finish(), updateRuns.finish(), span),
                      counters);
                });
    return new FileEditors.Edited(
        inserts == null ? List.of(edited) : List.of(edited, inserts.finish()));
  }

  @Override
  public void close() {
    memory.close();
    folder.close();
    if (inserts != null) {
      inserts.close();
    }
  }

  private void added() {
    rows++;
    counters.add(Counters.Kind.ROWS_WRITTEN, 1);
    if (memory.isFullWith(deletions.bytesUsed() + updates.bytesUsed())) {
      folder.data().run("write to", this::spill);
    }
  }

  private void spill() throws IOException {
    deletions.drainTo(deletionRuns, deletionTimestamp);
    deletionRuns.endSortedRun();
    updateRuns.setTimestampBase(span);
    updates.drainTo(updateRuns, span + 1);
    updateRuns.endSortedRun();
    span += 2;
  }
}
