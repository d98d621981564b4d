package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.decoder.ColumnSlots;
import io.colonnade.storage.sstable.decoder.StoredItem;
import io.colonnade.storage.sstable.decoder.StoredItems;
import io.colonnade.storage.table.Counters;
import java.util.List;
import java.util.function.Consumer;

/** Visits the partitions of a source, and shows what each file holds of them before the merge. */
public final class UnmergedPartitions implements AutoCloseable {
  private final MergedPartitions partitions;
  private final PartitionMerger merger;
  private final long now;

  public UnmergedPartitions(MergeSource source, long nowSeconds, Counters counters) {
    partitions = new MergedPartitions(source, List.of(), nowSeconds, false, counters);
    merger = partitions.merger();
    now = nowSeconds;
  }

  public boolean next() {
    return partitions.next();
  }

  /** A reused buffer that starts with the partition's key. */
  public byte[] key() {
    return merger.file(0).key();
  }

  public int keyLength() {
    return merger.file(0).keyLength();
  }

  /** How many files hold the partition. */
  public int fileCount() {
    return merger.fileCount();
  }

  public SSTable file(int index) {
    return merger.file(index).sstable();
  }

  /** Counts the rows that a scan gives for the partition. Call it before {@link #items}. */
  public long countLiveRows() {
    long rows = 0;
    PartitionMerger.Step step;
    while ((step = merger.next(Position.LAST, ColumnSlots.NONE)) != PartitionMerger.Step.END) {
      if (step == PartitionMerger.Step.ROW && merger.row().isLive(now)) {
        rows++;
      }
    }
    return rows == 0 && merger.statics().hasLiveCell(now) ? 1 : rows;
  }

  /** Starts to list what one of the files stores of the partition. */
  public StoredItems items(int index, Consumer<StoredItem> sink) {
    return new StoredItems(merger.file(index), sink);
  }

  /** The error for a bad value in the current partition, which names its key and its files. */
  public ColonnadeException damaged(MalformedValueException cause) {
    return partitions.damaged(cause);
  }

  @Override
  public void close() {
    partitions.close();
  }
}
