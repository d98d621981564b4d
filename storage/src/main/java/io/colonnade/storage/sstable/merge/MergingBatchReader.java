package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.UnrepresentableValueException;
import io.colonnade.storage.sstable.decoder.ColumnSlots;
import io.colonnade.storage.sstable.decoder.FileCursor;
import io.colonnade.storage.sstable.decoder.Projection;
import io.colonnade.storage.sstable.merge.PartitionMerger.Step;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.ScanRequest.Ends;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the live rows of merged files into batches. */
public final class MergingBatchReader implements BatchReader {
  private final String table;
  private final MergedPartitions partitions;
  private final PartitionMerger merger;
  private final Projection projection;
  private final PlainMerger plain;
  private final BatchBuilder builder;
  private final Ends ends;
  private Slice[] slices;
  private boolean showsStaticOnlyRows;
  private @Nullable Function<ByteBuffer, List<Slice>> slicesOfKey;
  private int batchRows;

  /** The index of the slice being read. Between partitions it is past the last slice. */
  private int slice;

  /** How many more rows to return before skipping to the partition's last rows. */
  private long headRows;

  private boolean partitionHasRows;

  /** For {@code ends} and {@code rowsNeeded}, see {@link ScanRequest}. */
  public MergingBatchReader(
      MergeSource source,
      List<Field> fields,
      long nowSeconds,
      Ends ends,
      int rowsNeeded,
      Counters counters) {
    // The way to a small partition's last rows leads through all of them.
    boolean readsAll =
        ends.last() > 0 && source.files().stream().allMatch(PartitionMerger::hasSmallPartitions);
    this.ends = readsAll ? Ends.ALL_ROWS : ends;
    boolean seeks =
        this.ends.first() != ScanRequest.UNLIMITED || rowsNeeded != ScanRequest.UNLIMITED;
    table = source.schema().qualifiedName();
    partitions = new MergedPartitions(source, fields, nowSeconds, seeks, counters);
    merger = partitions.merger();
    projection = partitions.projection();
    plain = new PlainMerger(projection, partitions.order());
    builder = new BatchBuilder(source.schema(), partitions.slots(), projection, merger);
    slices = source.slices().toArray(Slice[]::new);
    showsStaticOnlyRows = source.schema().hasStatics() && source.slices().equals(Slice.ALL);

    batchRows = Math.max(1, Math.min(rowsNeeded, Batch.TARGET_ROWS));
    slice = slices.length;
  }

  /** Reads other slices of each partition, found by its key, and no rows of only static values. */
  public void useSlicesOf(Function<ByteBuffer, List<Slice>> key) {
    slicesOfKey = key;
    showsStaticOnlyRows = false;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = builder.startBatch();
    try {
      while (batch.rows() < batchRows && !builder.isFull()) {
        if (slice < slices.length) {
          read(batchRows - batch.rows());
        } else if (partitions.next()) {
          startPartition();
        } else {
          break;
        }
      }
    } catch (UnrepresentableValueException e) {
      throw e.at(table, builder.currentField(), partitions.describeKey());
    } catch (MalformedValueException e) {
      throw partitions.damaged(e);
    }
    batchRows = Math.min(Batch.TARGET_ROWS, batchRows * 2);
    return batch.rows() == 0 ? null : batch;
  }

  @Override
  public void close() {
    partitions.close();
  }

  private void startPartition() {
    if (slicesOfKey != null) {
      FileCursor file = merger.file(0);
      slices =
          slicesOfKey.apply(ByteBuffer.wrap(file.key(), 0, file.keyLength())).toArray(Slice[]::new);
    }
    builder.startPartition();
    partitionHasRows = false;
    headRows = ends.first() == ScanRequest.UNLIMITED ? Long.MAX_VALUE : ends.first();
    slice = 0;
    merger.seek(slices[0].start());
  }

  /** Adds some rows of the current partition, or moves on to its next slice. */
  private void read(int room) {
    if (headRows == 0) {
      headRows = Long.MAX_VALUE;
      if (ends.last() > 0) {
        jumpToTail();
      } else if (partitionHasRows) {
        slice = slices.length;
        return;
      }
    }
    Position end = slices[slice].end();
    int added =
        projection.allowsPlain() ? merger.nextPlain(end, (int) Math.min(room, headRows), plain) : 0;
    if (added > 0) {
      builder.addPlain(plain, added);
    } else {
      Step step = merger.next(end, projection.lastSlot());
      if (step == Step.ROW && merger.row().isLive(projection.now())) {
        builder.addRow();
        added = 1;
      } else if (step == Step.END && !nextSlice()) {
        endPartition();
      }
    }
    headRows -= added;
    partitionHasRows |= added > 0;
  }

  private boolean nextSlice() {
    if (++slice == slices.length) {
      return false;
    }
    merger.seek(slices[slice].start());
    return true;
  }

  private void endPartition() {
    if (showsStaticOnlyRows
        && !partitionHasRows
        && merger.statics().hasLiveCell(projection.now())) {
      builder.addStaticOnlyRow();
    }
  }

  /**
   * Skips to a row index block that still has enough live rows after it. Deletions can empty any
   * number of blocks, so the distance from the end doubles until enough rows are found.
   */
  private void jumpToTail() {
    Position end = slices[slices.length - 1].end();
    for (int blocksBack = 0; ; blocksBack = 2 * blocksBack + 1) {
      Position candidate = merger.blockStartBefore(end, blocksBack);
      if (candidate == null) {
        return;
      }
      FileCursor.Mark[] here = merger.mark();
      merger.seek(candidate);
      FileCursor.Mark[] there = merger.mark();
      boolean enough = Arrays.equals(here, there) || hasLiveRows(ends.last());
      merger.reset(enough ? there : here);
      if (enough) {
        return;
      }
    }
  }

  private boolean hasLiveRows(int wanted) {
    int resumeAt = slice;
    int found = 0;
    while (found < wanted) {
      Step step = merger.next(slices[slice].end(), ColumnSlots.NONE);
      if (step == Step.ROW && merger.row().isLive(projection.now())) {
        found++;
      } else if (step == Step.END && !nextSlice()) {
        break;
      }
    }
    slice = resumeAt;
    return found == wanted;
  }
}
