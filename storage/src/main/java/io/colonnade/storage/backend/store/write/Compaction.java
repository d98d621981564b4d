package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.backend.store.log.Manifest;
import io.colonnade.storage.backend.store.log.ManifestLog;
import io.colonnade.storage.backend.store.log.StoredFile;
import io.colonnade.storage.backend.store.log.Transaction;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A merge of a table's files, to be run as a copy: each split's cells go to one task's {@link
 * TableWrite.Writers#cells}, and the commit swaps the files. The splits are disjoint token ranges,
 * and there are none if nothing is to be done. Reads and writes may go on meanwhile.
 */
public record Compaction(ScanPlan<CellReader> cells, TableWrite write) {
  public static Compaction of(
      ManifestLog log, Manifest base, List<StoredFile> inputs, Splitting splitting) {
    return new Compaction(
        cellsOf(base.schema(), log.data(), inputs, splitting), new Swap(log, base, inputs));
  }

  static ScanPlan<CellReader> cellsOf(
      TableSchema schema, Folder data, List<StoredFile> files, Splitting splitting) {
    Splitting whole =
        new Splitting(
            splitting.parallelism(),
            splitting.splitBytes(),
            splitting.exactSplits(),
            0,
            false,
            true);
    return StoredFile.scan(schema, data, files)
        .planCells(new ScanRequest(List.of(), null, Slice.ALL, data.clock().instant(), whole));
  }

  public static void copy(ScanPlan<CellReader> plan, Split split, CellSink sink) {
    try (CellReader reader = plan.readers().open(split, new Counters())) {
      boolean more = true;
      while (more) {
        more = reader.advance(sink);
      }
    }
  }

  /** Runs every task in this thread, and commits. */
  public void run() {
    List<TableWrite.Receipt> receipts = new ArrayList<>();
    try {
      TableWrite.Writers writers = write.start();
      for (Split split : cells.splits()) {
        try (CellWriter writer = writers.cells(receipts.size(), receipts.size(), new Counters())) {
          copy(cells, split, writer);
          receipts.add(writer.finish());
        }
      }
    } catch (RuntimeException e) {
      write.abort(receipts);
      throw e;
    }
    write.commit(receipts);
  }

  /** Commits merged files in the place of their inputs. */
  private static final class Swap implements TableWrite {
    private final ManifestLog log;
    private final Manifest base;
    private final List<StoredFile> inputs;
    private final Transaction transaction;

    Swap(ManifestLog log, Manifest base, List<StoredFile> inputs) {
      this.log = log;
      this.base = base;
      this.inputs = inputs;
      transaction = new Transaction(log, base);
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
     * Inputs that another compaction took meanwhile are then in the table twice, which changes no
     * answer. That is accepted while it is the lesser part, so that a long compaction is not undone
     * by the small ones beside it.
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
}
