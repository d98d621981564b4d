package io.colonnade.storage.sstable.writer;

import static io.colonnade.storage.table.CellSink.NEVER;
import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;
import static io.colonnade.storage.table.CellSink.NO_TTL;

import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.ByteOutput;
import io.colonnade.storage.sstable.FileHeader;
import io.colonnade.storage.sstable.RowFlags;

/** Encodes partitions into Data.db, and reports what they hold to the row index and statistics. */
final class PartitionEncoder {
  private final CompressedData data;
  private final ByteOutput out;
  private final StatisticsCollector statistics;
  private final ProfileCollector profile;
  private final ClusteringOrder order;
  private final ClusteringEncoder clustering;
  private final RowIndexWriter rowIndex;
  private final RowEncoder statics;
  private final RowEncoder regulars;
  private final PlainRowEncoder plainRows;
  private final boolean hasStatics;
  private final ByteOutput markerBody = new ByteOutput();

  private long start;
  private long headerLength;
  private long previousStart;
  private long deletionTimestamp;
  private long deletedAt;
  private boolean staticRowDue;
  private RowEncoder row;

  // The clustering of the current row, or of the last row or marker that did not go through
  // offerRow.
  private final Values last = new Values();
  private int lastKind;
  private int lastSide;
  private boolean isFirst;

  // The open range deletion, and a pending change to it. Two changes at one position become one
  // marker.
  private long openTimestamp = NO_TIMESTAMP;
  private long openDeletedAt;
  private final Values pending = new Values();
  private int pendingSide = ClusteringOrder.ROW;
  private long pendingTimestamp;
  private long pendingDeletedAt;

  PartitionEncoder(
      FileHeader header,
      CompressedData data,
      StatisticsCollector statistics,
      ProfileCollector profile) {
    this.profile = profile;
    this.data = data;
    this.out = data.out();
    this.statistics = statistics;
    order = new ClusteringOrder(header.schema().clustering());
    clustering = new ClusteringEncoder(header.schema().clustering());
    rowIndex = new RowIndexWriter(clustering);
    statics = new RowEncoder(header.statics(), header.timestampBase());
    regulars = new RowEncoder(header.regulars(), header.timestampBase());
    plainRows = new PlainRowEncoder(header);
    hasStatics = !header.statics().isEmpty();
    row = regulars;
  }

  void start(ByteOutput key, long timestamp, long time) {
    start = data.position();
    previousStart = 0;
    deletionTimestamp = timestamp;
    deletedAt = time;
    out.putWithShortLength(key.bytes(), 0, key.size());
    out.putDeletion(timestamp, time);
    headerLength = offset();
    staticRowDue = hasStatics;
    isFirst = true;
  }

  void rangeDeletion(Values prefix, int side, long timestamp, long time) {
    if (pendingSide == ClusteringOrder.ROW
        || order.compare(pending, pendingSide, prefix, side) != 0) {
      catchUp();
    }
    pending.set(prefix);
    pendingSide = side;
    pendingTimestamp = timestamp;
    pendingDeletedAt = time;
  }

  RowEncoder startStaticRow() {
    row = statics;
    row.start(NO_TIMESTAMP, NO_TTL, NEVER, NO_TIMESTAMP, NEVER);
    return row;
  }

  /** The caller starts the row that this returns. */
  RowEncoder startRow(Values values) {
    catchUp();
    advanceTo(ClusteringEncoder.ROW, values, ClusteringOrder.ROW);
    row = regulars;
    return row;
  }

  void endRow() {
    if (staticRowDue) {
      out.putByte(row.flags() | RowFlags.HAS_EXTENDED_FLAGS);
      out.putByte(RowFlags.EXTENDED_IS_STATIC);
      row.finish(out, 0);
      headerLength = offset();
      staticRowDue = false;
    } else {
      long rowStart = offset();
      out.putByte(row.flags());
      clustering.putValues(out, last);
      row.finish(out, rowStart - previousStart);
      ended(rowStart);
    }
  }

  /**
   * Accepts only rows in the middle of an index block, whose clustering neither the index nor the
   * statistics need.
   */
  boolean offerRow(
      byte[] bytes,
      int[] offsets,
      int[] lengths,
      int firstRegular,
      long timestamp,
      int ttl,
      long expiry) {
    long rowStart = offset();
    boolean written =
        pendingSide == ClusteringOrder.ROW
            && plainRows.write(
                out,
                rowIndex.room(rowStart),
                rowStart - previousStart,
                bytes,
                offsets,
                lengths,
                firstRegular,
                timestamp,
                ttl,
                expiry);
    if (written) {
      previousStart = rowStart;
      statistics.addPlainRow(plainRows.columnCount(), timestamp, ttl, expiry);
    }
    return written;
  }

  /** Ends the partition, and its entry in the index. */
  void end(ByteOutput indexEntry) {
    catchUp();
    if (openTimestamp != NO_TIMESTAMP) {
      throw new IllegalStateException("A partition ends inside a range deletion");
    }
    out.putByte(RowFlags.END_OF_PARTITION);
    rowIndex.endBlock(lastKind, last, offset(), NO_TIMESTAMP, NEVER);
    rowIndex.drainTo(indexEntry, headerLength, deletionTimestamp, deletedAt);
    if (!isFirst) {
      statistics.addLast(last);
    }
  }

  /**
   * Writes what must precede the next row: the static row, even an empty one, and any pending
   * marker.
   */
  private void catchUp() {
    if (staticRowDue) {
      startStaticRow();
      endRow();
    }
    if (pendingSide != ClusteringOrder.ROW) {
      boolean changes =
          pendingTimestamp != openTimestamp
              || (openTimestamp != NO_TIMESTAMP && pendingDeletedAt != openDeletedAt);
      if (changes) {
        writeMarker();
      }
      pendingSide = ClusteringOrder.ROW;
    }
  }

  private void writeMarker() {
    boolean closes = openTimestamp != NO_TIMESTAMP;
    boolean opens = pendingTimestamp != NO_TIMESTAMP;
    advanceTo(
        markerKind(closes, opens, pendingSide == ClusteringOrder.AFTER), pending, pendingSide);
    markerBody.clear();
    if (closes) {
      regulars.putDeletion(markerBody, openTimestamp, openDeletedAt);
      statistics.addDeletion(openTimestamp, openDeletedAt);
    }
    if (opens) {
      regulars.putDeletion(markerBody, pendingTimestamp, pendingDeletedAt);
    }
    openTimestamp = pendingTimestamp;
    openDeletedAt = pendingDeletedAt;
    long markerStart = offset();
    out.putByte(RowFlags.IS_MARKER);
    clustering.putPrefix(out, lastKind, last);
    RowEncoder.putSized(out, markerBody, markerStart - previousStart);
    ended(markerStart);
  }

  private static int markerKind(boolean closes, boolean opens, boolean after) {
    if (closes && opens) {
      return after ? RowFlags.BOUNDARY_AFTER : RowFlags.BOUNDARY_BEFORE;
    } else if (opens) {
      return after ? RowFlags.START_AFTER : RowFlags.START_BEFORE;
    }
    return after ? RowFlags.END_AFTER : RowFlags.END_BEFORE;
  }

  private void advanceTo(int kind, Values prefix, int side) {
    if (isFirst) {
      statistics.addFirst(prefix);
      isFirst = false;
    } else if (order.compare(last, lastSide, prefix, side) >= 0) {
      throw new IllegalStateException("Clustering " + prefix + " does not follow " + last);
    } else if (rowIndex.room(offset()) <= 0) {
      rowIndex.endBlock(lastKind, last, offset(), openTimestamp, openDeletedAt);
      profile.addBlock(prefix, side == ClusteringOrder.AFTER, offset(), data.position());
    }
    last.set(prefix);
    lastKind = kind;
    lastSide = side;
  }

  private void ended(long entryStart) {
    rowIndex.add(lastKind, last, entryStart);
    previousStart = entryStart;
  }

  private long offset() {
    return data.position() - start;
  }
}
