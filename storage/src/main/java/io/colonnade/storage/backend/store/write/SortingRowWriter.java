package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.bulk.Inserts;
import io.colonnade.storage.sstable.bulk.RowBuffer;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import java.io.IOException;

/** Sorts rows in memory, and writes a sorted run whenever the memory is full. */
final class SortingRowWriter implements RowWriter {
  private final AttemptFolder folder;
  private final Counters counters;
  private final Inserts inserts;
  private final SortMemory memory;

  // These go to separate files, because the commit shifts every timestamp in a file with assigned
  // ones.
  private final Sorter assigned;
  private final Sorter given;
  private long rows;

  SortingRowWriter(FileWriters write, AttemptFolder folder, Counters counters) {
    this.folder = folder;
    this.counters = counters;
    inserts = new Inserts(write.schema(), write.request(), write.nowSeconds());
    assigned = new Sorter(write, false);
    given = new Sorter(write, true);
    memory = new SortMemory(write.bufferBytes());
  }

  @Override
  public void write(Values row, long timestamp, int ttl) {
    (timestamp == ASSIGN_TIMESTAMP ? assigned : given).buffer.add(row, timestamp, ttl);
    rows++;
    counters.add(Counters.Kind.ROWS_WRITTEN, 1);
    long assignedBytes = assigned.buffer.bytesUsed();
    long givenBytes = given.buffer.bytesUsed();
    if (memory.isFullWith(assignedBytes + givenBytes)) {
      folder.data().run("write to", (assignedBytes > givenBytes ? assigned : given)::spill);
    }
  }

  @Override
  public TableWrite.Receipt finish() {
    return folder
        .data()
        .get(
            "write to",
            () -> {
              assigned.spill();
              given.spill();
              FileReceipt receipt =
                  new FileReceipt(
                      rows, given.sortedRuns.finish(), assigned.sortedRuns.finish(), assigned.span);
              return folder.keep(receipt, counters);
            });
  }

  @Override
  public void close() {
    memory.close();
    folder.close();
  }

  /** Sorts either the rows that have their own timestamps or the rows that get assigned ones. */
  private final class Sorter {
    private final boolean ownTimestamps;
    private final SortedRunWriter sortedRuns;
    private RowBuffer buffer;

    /**
     * How many provisional timestamps are used. Each sorted run takes two, because a collection's
     * tombstone is one microsecond before its write.
     */
    private long span;

    Sorter(FileWriters write, boolean ownTimestamps) {
      this.ownTimestamps = ownTimestamps;
      sortedRuns = new SortedRunWriter(folder, write.schema(), write.request().columns(), 0);
      buffer = new RowBuffer(inserts, ownTimestamps);
    }

    void spill() throws IOException {
      if (!buffer.isEmpty()) {
        sortedRuns.setTimestampBase(ownTimestamps ? buffer.minTimestamp() - 1 : span);
        buffer.drainTo(sortedRuns, span + 1);
        sortedRuns.endSortedRun();
        span += 2;
        buffer = new RowBuffer(inserts, ownTimestamps);
      }
    }
  }
}
