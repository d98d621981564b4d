package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.backend.store.log.Manifest;
import io.colonnade.storage.backend.store.log.ManifestLog;
import io.colonnade.storage.backend.store.log.StoredFile;
import io.colonnade.storage.backend.store.log.Transaction;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellCopy;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The write of a compaction. Its commit replaces the input files with the merged ones. */
public final class Compaction implements TableWrite {
  private final ManifestLog log;
  private final Manifest base;
  private final List<StoredFile> inputs;
  private final Transaction transaction;

  private Compaction(ManifestLog log, Manifest base, List<StoredFile> inputs) {
    this.log = log;
    this.base = base;
    this.inputs = inputs;
    transaction = new Transaction(log, base);
  }

  /**
   * Plans a merge of files as a copy of their cells. The splits are disjoint token ranges, and
   * there are none if there are no inputs. Other reads and writes may go on while it runs.
   */
  public static CellCopy plan(
      ManifestLog log, Manifest base, List<StoredFile> inputs, Splitting splitting) {
    return new CellCopy(
        cellsOf(base.schema(), log.data(), inputs, splitting), new Compaction(log, base, inputs));
  }

  static ScanPlan<CellReader> cellsOf(
      TableSchema schema, Folder data, List<StoredFile> files, Splitting splitting) {
    return StoredFile.scan(schema, data, files)
        .planCells(ScanRequest.allRows(data.clock().instant(), splitting.withWholePartitions()));
  }

  @Override
  public Writers start() {
    WriteRequest request = WriteRequest.append(base.schema().columns(), true);
    return FileWriters.of(transaction.workspace(), base.schema(), request);
  }

  @Override
  public void commit(List<Receipt> receipts) {
    TaskFiles outputs = new TaskFiles(transaction.workspace(), receipts);
    if (transaction.commit("compact", next -> apply(next, outputs)) != null) {
      AutoMaintenance.cleanUpIfDue(log);
    }
  }

  @Override
  public void abort(List<Receipt> receipts) {
    transaction.abort();
  }

  /**
   * If a concurrent compaction has already replaced some inputs, their rows end up in the table
   * twice, which changes no answer. That is accepted while they are less than half of the input, so
   * that small automatic merges cannot cancel a long compaction.
   */
  private @Nullable Manifest apply(Manifest next, TaskFiles outputs) throws IOException {
    Set<StoredFile> current = Set.copyOf(next.files());
    long balance = 0;
    for (StoredFile input : inputs) {
      balance += current.contains(input) ? input.dataLength() : -input.dataLength();
    }
    if (balance <= 0) {
      return null;
    }
    outputs.requirePresent();
    return next.compacted(inputs, outputs.files());
  }
}
