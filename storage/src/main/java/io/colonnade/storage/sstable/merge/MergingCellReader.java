package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.FileHeader;
import io.colonnade.storage.sstable.decoder.FileCursor;
import io.colonnade.storage.sstable.decoder.Projection;
import io.colonnade.storage.sstable.decoder.RowCells;
import io.colonnade.storage.sstable.decoder.RowMarker;
import io.colonnade.storage.sstable.decoder.Tombstone;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import java.util.List;

/** Reads merged raw cells. Range deletions are clipped to the slices. */
public final class MergingCellReader implements CellReader {
  private static final int STEPS_PER_CALL = 64;
  private static final int BETWEEN_PARTITIONS = -1;

  private final MergedPartitions partitions;
  private final PartitionMerger merger;
  private final PlainCells plain;
  private final List<Slice> slices;
  private final Tombstone announced = new Tombstone();
  private final Tombstone pending = new Tombstone();
  private final Values pendingPrefix = new Values();
  private boolean pendingAfter;
  private boolean hasPending;
  private boolean started;
  private int slice = BETWEEN_PARTITIONS;

  public MergingCellReader(MergeSource source, Counters counters) {
    List<Column> regulars = FileHeader.inCellOrder(source.schema().columns(), Column.Kind.REGULAR);
    List<Field> fields = regulars.stream().<Field>map(Field.Value::new).toList();
    partitions = new MergedPartitions(source, fields, Projection.RAW, false, counters);
    plain = new PlainCells(partitions, regulars);
    merger = partitions.merger();
    slices = source.slices();
  }

  @Override
  public boolean advance(CellSink sink) {
    try {
      if (slice == BETWEEN_PARTITIONS) {
        if (!partitions.next()) {
          return false;
        }
        openPartition(sink);
      }
      for (int i = 0; i < STEPS_PER_CALL && slice != BETWEEN_PARTITIONS; i++) {
        step(sink);
      }
      return true;
    } catch (MalformedValueException e) {
      throw partitions.damaged(e);
    }
  }

  @Override
  public void close() {
    partitions.close();
  }

  private void openPartition(CellSink sink) {
    started = false;
    if (merger.partitionDeletion().exists() || merger.statics().columns() > 0) {
      start(sink);
    }
    if (merger.statics().columns() > 0) {
      sink.startStaticRow();
      writeCells(merger.statics(), sink);
    }
    slice = 0;
    enterSlice(sink);
  }

  private void enterSlice(CellSink sink) {
    Position start = slices.get(slice).start();
    merger.seek(start);
    changeRange(start.prefix(), start.after(), sink).set(merger.rangeDeletion());
  }

  private void step(CellSink sink) {
    Position end = slices.get(slice).end();
    int plainRows = plain.pick(end);
    if (plainRows > 0) {
      announceRange(sink);
      start(sink);
      plain.write(plainRows, sink);
      return;
    }
    switch (merger.next(end, Integer.MAX_VALUE)) {
      case ROW -> writeRow(merger.row(), sink);
      case MARKERS ->
          changeRange(merger.clustering(), merger.isAfter(), sink).set(merger.rangeDeletion());
      case END -> {
        changeRange(end.prefix(), end.after(), sink).clear();
        if (++slice < slices.size()) {
          enterSlice(sink);
        } else {
          announceRange(sink);
          slice = BETWEEN_PARTITIONS;
          if (started) {
            sink.endPartition();
          }
        }
      }
    }
  }

  /**
   * Returns the pending range deletion for the caller to set. It is held back because the next
   * change may be at the same position.
   */
  private Tombstone changeRange(Values prefix, boolean after, CellSink sink) {
    if (hasPending
        && (after != pendingAfter
            || prefix.size() != pendingPrefix.size()
            || partitions.order().compare(prefix, 0, pendingPrefix, 0) != 0)) {
      announceRange(sink);
    }
    pendingPrefix.set(prefix);
    pendingAfter = after;
    hasPending = true;
    return pending;
  }

  private void announceRange(CellSink sink) {
    if (hasPending && (pending.supersedes(announced) || announced.supersedes(pending))) {
      start(sink);
      sink.rangeDeletion(pendingPrefix, pendingAfter, pending.timestamp(), pending.deletedAt());
      announced.set(pending);
    }
    hasPending = false;
  }

  private void writeRow(RowMerger row, CellSink sink) {
    if (row.isEmpty()) {
      return;
    }
    announceRange(sink);
    start(sink);
    row.limitCellsToMarker();
    RowMarker marker = row.marker();
    sink.startRow(
        merger.clustering(),
        marker.timestamp(),
        marker.ttl(),
        marker.expiry(),
        row.deletion().timestamp(),
        row.deletion().deletedAt());
    writeCells(row.cells(), sink);
  }

  private void writeCells(RowCells cells, CellSink sink) {
    for (int i = 0; i < cells.columns(); i++) {
      Column column = partitions.slots().column(cells.slot(i));
      Tombstone deletion = cells.deletion(i);
      if (deletion.exists()) {
        sink.columnDeletion(column, deletion.timestamp(), deletion.deletedAt());
      }
      for (int cell = cells.start(i); cell < cells.end(i); cell++) {
        sink.cell(column, cells.cell(cell));
      }
    }
    sink.endRow();
  }

  /**
   * Starts the partition in the sink. This is delayed until the partition proves not to be empty.
   */
  private void start(CellSink sink) {
    if (!started) {
      started = true;
      Tombstone deletion = merger.partitionDeletion();
      FileCursor file = merger.file(0);
      sink.startPartition(file.key(), file.keyLength(), deletion.timestamp(), deletion.deletedAt());
    }
  }
}
