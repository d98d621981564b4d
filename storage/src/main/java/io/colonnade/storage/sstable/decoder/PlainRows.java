package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.ValueOrder;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.RowFlags;
import io.colonnade.storage.sstable.decoder.FileLayout.Stored;
import io.colonnade.storage.table.CellSink;
import java.util.Arrays;

/**
 * A block of the plain rows ahead of a cursor. A row is plain if it has no row deletion and is kept
 * alive by its own marker or first cell, as INSERT and UPDATE write it. Such rows are decoded a
 * column at a time.
 *
 * <p>The block is only a cache. The cursor always stands before the block's head row, so the
 * general path can take over at any row.
 */
public final class PlainRows {
  public static final int MAX_ROWS = 2048;

  private static final int MIN_ROWS = 16;

  private final RowCursor cursor;
  private final DataWindow window;
  private final Projection projection;

  /** The last time that a column that is read was dropped; older rows are not plain. */
  private final long dropTime;

  private RowFinder rows;
  private CellFinder cells;
  private long[] sortKeys = new long[MIN_ROWS];
  private boolean hasSortKeys;
  private int head;
  private int count;

  /**
   * How many rows to find next. It is small after a seek, so little is wasted if another follows.
   */
  private int budget = MIN_ROWS;

  PlainRows(RowCursor cursor, Projection projection) {
    this.cursor = cursor;
    this.window = cursor.window();
    this.projection = projection;
    dropTime =
        Arrays.stream(cursor.layout().regulars())
            .filter(column -> projection.blockColumnOfSlot(column.slot()) != ColumnSlots.NONE)
            .mapToLong(Stored::dropTime)
            .reduce(CellSink.NO_TIMESTAMP, Math::max);
    rows = new RowFinder(cursor, projection, MIN_ROWS);
    cells = new CellFinder(cursor, projection, rows);
  }

  public int head() {
    return head;
  }

  public int count() {
    return count;
  }

  public boolean isEmpty() {
    return head == count;
  }

  /** Whether the partition is known to end after the block. */
  public boolean isLast() {
    int next = rows.starts[count];
    return next < window.limit() && window.bytes()[next] == RowFlags.END_OF_PARTITION;
  }

  public byte[] bytes() {
    return window.bytes();
  }

  public ColumnOffsets column(int blockColumn) {
    return cells.blockColumns[blockColumn];
  }

  public long[] timestamps() {
    return rows.timestamps;
  }

  public byte[] traits() {
    return cells.traits;
  }

  public void readClustering(int row, Values target) {
    cursor.readClustering(
        rows.starts[row] + 1 - window.position(), projection.clustering().size(), target);
  }

  /** For each row, the {@link ValueOrder#prefix} of its first clustering value, in stored order. */
  public long[] sortKeys() {
    if (!hasSortKeys && !projection.clustering().isEmpty()) {
      Column first = projection.clustering().get(0);
      long flip = first.descending() ? -1 : 0;
      byte[] bytes = window.bytes();
      ColumnOffsets values = column(0);
      if (first.type() == ScalarType.TIMESTAMP || first.type() == ScalarType.BIGINT) {
        for (int row = head; row < count; row++) {
          sortKeys[row] = BigEndian.getLong(bytes, values.offsets[row]) ^ flip;
        }
      } else {
        for (int row = head; row < count; row++) {
          sortKeys[row] =
              ValueOrder.prefix(first.type(), bytes, values.offsets[row], values.lengths[row])
                  ^ flip;
        }
      }
      hasSortKeys = true;
    }
    return sortKeys;
  }

  /** Moves the cursor to before a row of the block, or past the block. */
  public void consumeTo(int row) {
    if (row > head) {
      window.skip(rows.starts[row] - rows.starts[head]);
      cursor.moved();
      head = row;
    }
  }

  /** Drops the head row, after the cursor has moved past one item by itself. */
  void skipOne() {
    head = Math.min(head + 1, count);
  }

  public void discard() {
    head = count;
    budget = MIN_ROWS;
  }

  /**
   * Moves past the plain rows up to a position, looking only at their sizes and few clusterings.
   */
  void skipThrough(Position target, ClusteringOrder order) {
    if (!projection.allowsPlain()) {
      return;
    }
    Values clustering = new Values();
    int skipped;
    do {
      reserve();
      int found = rows.find(budget, CellSink.NO_TIMESTAMP);
      skipped = 0;
      // The last row is tried first, since most blocks are skipped whole.
      for (int high = found, row = found - 1; skipped < high; row = (skipped + high) >>> 1) {
        readClustering(row, clustering);
        if (order.compare(clustering, ClusteringOrder.ROW, target.prefix(), target.side()) <= 0) {
          skipped = row + 1;
        } else {
          high = row;
        }
      }
      window.skip(rows.starts[skipped] - rows.starts[0]);
      cursor.moved();
      budget = Math.min(MAX_ROWS, budget * 4);
      skipped = skipped < found ? 0 : skipped;
    } while (skipped > 0);
    head = 0;
    count = 0;
    budget = MIN_ROWS;
  }

  /** Finds the plain rows ahead, if any, among those newer than the deletion in force. */
  public void stage(long deletedUpTo) {
    reserve();
    window.topUp();
    head = 0;
    count = rows.find(budget, Math.max(deletedUpTo, dropTime));
    hasSortKeys = false;
    if (count > 0) {
      cells.find(count, deletedUpTo);
    }
    if (projection.now() == Projection.RAW) {
      endBeforeIrregularRow();
    }
    if (count == budget) {
      budget = Math.min(MAX_ROWS, budget * 4);
    }
  }

  private void reserve() {
    if (sortKeys.length < budget) {
      sortKeys = new long[budget];
      rows = new RowFinder(cursor, projection, budget);
      cells = new CellFinder(cursor, projection, rows);
    }
  }

  /** A block shows neither tombstones nor a cell's own times, which a reader of raw cells needs. */
  private void endBeforeIrregularRow() {
    for (int row = 0; row < count; row++) {
      if ((cells.traits[row] & CellFinder.IRREGULAR) != 0) {
        count = row;
        budget = Math.max(MIN_ROWS, budget / 4);
      }
    }
  }
}
