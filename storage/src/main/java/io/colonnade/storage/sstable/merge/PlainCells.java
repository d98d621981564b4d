package io.colonnade.storage.sstable.merge;

import static io.colonnade.storage.table.CellSink.NEVER;
import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;
import static io.colonnade.storage.table.CellSink.NO_TTL;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.PlainRowSink;
import io.colonnade.storage.sstable.decoder.ColumnOffsets;
import io.colonnade.storage.sstable.decoder.PlainRows;
import io.colonnade.storage.sstable.decoder.Projection;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import java.util.List;

/**
 * The fast path for raw cells. It takes rows that never expire and whose cells all have the row's
 * timestamp.
 */
final class PlainCells {
  /**
   * After each failed try, twice as many rows go to the general path before the next try, up to
   * this many.
   */
  private static final int MAX_PAUSE = 64;

  private final PartitionMerger merger;
  private final PlainMerger picked;
  private final List<Column> regulars;
  private final boolean applies;
  private final int firstRegular;
  private final int[] offsets;
  private final int[] lengths;
  private final Values clustering = new Values();
  private final Cell cell = new Cell();
  private int pause;
  private int paused;

  /**
   * The partitions must be read with {@link Projection#RAW} and a field for each of the columns.
   */
  PlainCells(MergedPartitions partitions, List<Column> regulars) {
    Projection projection = partitions.projection();
    this.regulars = regulars;
    merger = partitions.merger();
    picked = new PlainMerger(projection, partitions.order());
    firstRegular = projection.clustering().size();
    applies = projection.allowsPlain() && firstRegular > 0;
    offsets = new int[projection.blockColumns()];
    lengths = new int[projection.blockColumns()];
    cell.pathLength = -1;
    cell.ttl = NO_TTL;
    cell.expiry = NEVER;
  }

  /** Takes the plain rows that come next before a position, if any, and returns their number. */
  int pick(Position end) {
    if (!applies || paused-- > 0) {
      return 0;
    }
    int rows = merger.nextPlain(end, PlainRows.MAX_ROWS, picked);
    paused = rows > 0 ? 0 : pause / 2;
    pause = rows > 0 ? 0 : Math.min(2 * MAX_PAUSE, 2 * pause + 1);
    return rows;
  }

  /** Gives a sink the rows that were just picked. */
  void write(int rows, CellSink sink) {
    PlainRowSink shortCut =
        sink instanceof PlainRowSink plain && plain.regulars().equals(regulars) ? plain : null;
    for (int i = 0; i < rows; i++) {
      PlainRows block = picked.blockOf(i);
      int row = picked.rowOf(i);
      for (int column = 0; column < offsets.length; column++) {
        ColumnOffsets values = block.column(column);
        offsets[column] = values.offsets[row];
        lengths[column] = values.lengths[row];
      }
      byte[] bytes = block.bytes();
      long timestamp = block.timestamps()[row];
      // The last row picked may be the last of its partition, which offerRow does not accept.
      if (shortCut == null
          || i == rows - 1
          || !shortCut.offerRow(bytes, offsets, lengths, firstRegular, timestamp, NO_TTL, NEVER)) {
        writeRow(bytes, timestamp, sink);
      }
    }
  }

  private void writeRow(byte[] bytes, long timestamp, CellSink sink) {
    clustering.clear();
    for (int column = 0; column < firstRegular; column++) {
      clustering.add(bytes, offsets[column], lengths[column]);
    }
    sink.startRow(clustering, timestamp, NO_TTL, NEVER, NO_TIMESTAMP, NEVER);
    cell.bytes = bytes;
    cell.timestamp = timestamp;
    for (int column = firstRegular; column < offsets.length; column++) {
      if (lengths[column] != ColumnOffsets.ABSENT) {
        cell.valueOffset = offsets[column];
        cell.valueLength = lengths[column];
        sink.cell(regulars.get(column - firstRegular), cell);
      }
    }
    sink.endRow();
  }
}
