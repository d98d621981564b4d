package io.colonnade.storage.copy;

import io.colonnade.storage.copy.LiveRow.ColumnCell;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives rows as raw cells again. The rows of a partition must be adjacent and in stored order. */
public class RowReplay implements CellReader {
  private static final int ROWS_PER_CALL = 64;

  private final Iterator<LiveRow> rows;
  private @Nullable PartitionKey open;

  public RowReplay(Iterator<LiveRow> rows) {
    this.rows = rows;
  }

  @Override
  public final boolean advance(CellSink sink) {
    int written = 0;
    for (; written < ROWS_PER_CALL && rows.hasNext(); written++) {
      write(rows.next(), sink);
    }
    return written > 0 || endPartition(sink);
  }

  @Override
  public void close() {}

  /** Starts a partition's static row, and ends it, unless there is nothing to write. */
  void writeStatics(List<ColumnCell> statics, CellSink sink) {
    if (!statics.isEmpty()) {
      sink.startStaticRow();
      writeCells(statics, sink);
    }
  }

  void writeRow(Values clustering, @Nullable Cell marker, List<ColumnCell> cells, CellSink sink) {
    startRow(clustering, marker, sink);
    writeCells(cells, sink);
  }

  static void startRow(Values clustering, @Nullable Cell marker, CellSink sink) {
    sink.startRow(
        clustering,
        marker == null ? CellSink.NO_TIMESTAMP : marker.timestamp,
        marker == null ? CellSink.NO_TTL : marker.ttl,
        marker == null ? CellSink.NEVER : marker.expiry,
        CellSink.NO_TIMESTAMP,
        CellSink.NEVER);
  }

  private static void writeCells(List<ColumnCell> cells, CellSink sink) {
    cells.forEach(entry -> sink.cell(entry.column(), entry.cell()));
    sink.endRow();
  }

  private void write(LiveRow row, CellSink sink) {
    if (!row.key().equals(open)) {
      endPartition(sink);
      open = row.key();
      sink.startPartition(open.bytes(), open.bytes().length, CellSink.NO_TIMESTAMP, CellSink.NEVER);
      writeStatics(row.statics(), sink);
    }
    Values clustering = row.clustering();
    if (clustering != null) {
      writeRow(clustering, row.marker(), row.cells(), sink);
    }
  }

  private boolean endPartition(CellSink sink) {
    boolean wasOpen = open != null;
    if (wasOpen) {
      sink.endPartition();
      open = null;
    }
    return wasOpen;
  }
}
