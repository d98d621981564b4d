package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.FileHeader;
import io.colonnade.storage.sstable.PlainRowSink;
import io.colonnade.storage.sstable.bulk.Inserts;
import io.colonnade.storage.sstable.bulk.PartitionBuffer;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.TableWrite;
import java.util.List;

/**
 * Writes raw cells straight to files as long as partitions arrive in token order. After the first
 * that is out of order it sorts partitions in memory. A partition too large for memory is written
 * directly, and may start a new sorted run.
 */
final class FileCellWriter extends ForwardingSink implements CellWriter, PlainRowSink {
  private final AttemptFolder folder;
  private final Counters counters;
  private final SortMemory memory;
  private final SortedRunWriter sortedRuns;
  private final TableSchema schema;

  /** The timestamp of the latest column drop. Newer cells cannot be hidden by any drop. */
  private final long lastDrop;

  private final PartitionBuffer buffer = new PartitionBuffer();
  private boolean inOrder = true;
  private long rows;

  /** Whether the open partition has static values but no row yet. It then counts as one row. */
  private boolean onlyStatics;

  FileCellWriter(FileWriters write, AttemptFolder folder, Counters counters) {
    this.folder = folder;
    this.counters = counters;
    memory = new SortMemory(write.bufferBytes());
    schema = write.schema();
    lastDrop =
        schema.dropped().stream()
            .mapToLong(TableSchema.Dropped::timestamp)
            .max()
            .orElse(NO_TIMESTAMP);
    sortedRuns =
        new SortedRunWriter(
            folder, write.schema(), write.schema().columns(), FileHeader.DEFAULT_BASE);
  }

  @Override
  public void startPartition(byte[] key, int keyLength, long deletionTimestamp, long deletedAt) {
    if (memory.isFullWith(buffer.bytesUsed())) {
      buffer.drainCompleteTo(sortedRuns);
    }
    inOrder = inOrder && sortedRuns.continuesWith(key, keyLength);
    forwardTo(inOrder ? sortedRuns : buffer);
    super.startPartition(key, keyLength, deletionTimestamp, deletedAt);
  }

  @Override
  public void rangeDeletion(Values prefix, boolean after, long timestamp, long deletedAt) {
    super.rangeDeletion(prefix, after, timestamp, deletedAt);
    spillIfFull();
  }

  @Override
  public void startStaticRow() {
    onlyStatics = true;
    super.startStaticRow();
  }

  @Override
  public void endPartition() {
    if (onlyStatics) {
      countRow();
    }
    super.endPartition();
  }

  @Override
  public void startRow(
      Values clustering,
      long timestamp,
      int ttl,
      long expiry,
      long deletionTimestamp,
      long deletedAt) {
    countRow();
    super.startRow(clustering, timestamp, ttl, expiry, deletionTimestamp, deletedAt);
  }

  @Override
  public List<Column> regulars() {
    return sortedRuns.regulars();
  }

  @Override
  public boolean offerRow(
      byte[] bytes,
      int[] offsets,
      int[] lengths,
      int firstRegular,
      long timestamp,
      int ttl,
      long expiry) {
    boolean written =
        inOrder
            && timestamp > lastDrop
            && sortedRuns.offerRow(bytes, offsets, lengths, firstRegular, timestamp, ttl, expiry);
    if (written) {
      countRow();
    }
    return written;
  }

  @Override
  public void cell(Column column, Cell cell) {
    if (cell.timestamp <= lastDrop) {
      requireVisible(column, cell);
    }
    super.cell(column, cell);
  }

  @Override
  public void endRow() {
    super.endRow();
    spillIfFull();
  }

  @Override
  public TableWrite.Receipt finish() {
    return folder
        .data()
        .get(
            "write to",
            () -> {
              buffer.drainCompleteTo(sortedRuns);
              return folder.keep(
                  new FileReceipt(rows, sortedRuns.finish(), List.of(), 0), counters);
            });
  }

  @Override
  public void close() {
    memory.close();
    folder.close();
  }

  private void requireVisible(Column column, Cell cell) {
    for (TableSchema.Dropped drop : schema.dropped()) {
      if (drop.column().name().equals(column.name()) && cell.timestamp <= drop.timestamp()) {
        throw new ColonnadeException(
            "Cannot write to %s: %s".formatted(schema.qualifiedName(), Inserts.hiddenBy(drop)));
      }
    }
  }

  private void countRow() {
    onlyStatics = false;
    rows++;
    counters.add(Counters.Kind.ROWS_WRITTEN, 1);
  }

  private void spillIfFull() {
    if (memory.isFullWith(buffer.bytesUsed())) {
      buffer.drainCompleteTo(sortedRuns);
      buffer.drainOpenTo(sortedRuns);
      forwardTo(sortedRuns);
    }
  }
}
