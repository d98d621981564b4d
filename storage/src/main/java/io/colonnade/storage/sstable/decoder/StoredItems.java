package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.sstable.RowFlags;
import io.colonnade.storage.sstable.decoder.StoredItem.Kind;
import io.colonnade.storage.table.CellSink;
import java.util.function.Consumer;

/**
 * Lists everything that one file stores of a partition, including what tombstones hide and the
 * cells of dropped columns.
 */
public final class StoredItems {
  private final FileCursor file;
  private final RowCursor rows;
  private final Consumer<StoredItem> sink;
  private final StoredItem item = new StoredItem();
  private final Tombstone deletion = new Tombstone();
  private Position rangeStart = Position.FIRST;

  /** Moves the cursor back to the start of its partition, and gives any partition tombstone. */
  public StoredItems(FileCursor file, Consumer<StoredItem> sink) {
    this.file = file;
    this.sink = sink;
    rows = file.rows();
    file.rewind();
    giveTombstone(Kind.PARTITION_TOMBSTONE, file.deletion());
  }

  /** Gives the items of the next row or range marker; false at the end of the partition. */
  public boolean advance() {
    RowCursor.Item next = rows.peek();
    if (next == RowCursor.Item.END) {
      return false;
    }
    item.column = null;
    if (next == RowCursor.Item.RANGE_MARKER) {
      passRangeMarker();
    } else {
      giveRow();
      file.advance();
    }
    return true;
  }

  /** The partition's uncompressed size in this file, once {@link #advance} has returned false. */
  public long partitionBytes() {
    return rows.window().filePosition() + rows.itemLength() - file.partitionStart();
  }

  /** A range tombstone is given when its end is reached. */
  private void passRangeMarker() {
    Position here = new Position(rows.clustering().copy(), rows.side() == ClusteringOrder.AFTER);
    item.clustering.clear();
    item.range = new Slice(rangeStart, here);
    giveTombstone(Kind.RANGE_TOMBSTONE, rows.openRange());
    item.range = null;
    rangeStart = here;
    file.advance();
  }

  private void giveRow() {
    item.clustering.set(rows.clustering());
    rows.readRowHeader();
    RowMarker marker = rows.marker();
    if (marker.exists()) {
      give(Kind.ROW_MARKER, marker.timestamp(), marker.ttl(), marker.expiry());
    }
    giveTombstone(Kind.ROW_TOMBSTONE, rows.rowDeletion());
    giveTombstone(Kind.SHADOWABLE_TOMBSTONE, rows.shadowableDeletion());
    RowDecoder decoder = rows.decoder();
    FileLayout.Stored[] columns = rows.columns();
    decoder.readPresence(rows.flags(), columns.length);
    for (int i = 0; i < columns.length; i++) {
      if (decoder.isPresent(rows.flags(), i)) {
        giveColumn(columns[i], decoder);
      }
    }
    decoder.requireEndOfRow();
  }

  private void giveColumn(FileLayout.Stored column, RowDecoder decoder) {
    item.column = column.header();
    int cells = 1;
    if (column.multiCell()) {
      if ((rows.flags() & RowFlags.HAS_COLUMN_DELETIONS) != 0) {
        decoder.readDeletion(deletion);
        giveTombstone(Kind.COLLECTION_TOMBSTONE, deletion);
      }
      cells = decoder.length();
    }
    for (int i = 0; i < cells; i++) {
      decoder.readCell(column, rows.marker(), item.cell);
      item.kind = item.cell.isTombstone() ? Kind.CELL_TOMBSTONE : Kind.CELL;
      sink.accept(item);
    }
  }

  private void giveTombstone(Kind kind, Tombstone tombstone) {
    if (tombstone.exists()) {
      give(kind, tombstone.timestamp(), CellSink.NO_TTL, tombstone.deletedAt());
    }
  }

  private void give(Kind kind, long timestamp, int ttl, long expiry) {
    item.kind = kind;
    item.cell.timestamp = timestamp;
    item.cell.ttl = ttl;
    item.cell.expiry = expiry;
    sink.accept(item);
  }
}
