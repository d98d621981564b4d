package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.RowIndex;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.decoder.ColumnSlots;
import io.colonnade.storage.sstable.decoder.FileCursor;
import io.colonnade.storage.sstable.decoder.PlainRows;
import io.colonnade.storage.sstable.decoder.RowCells;
import io.colonnade.storage.sstable.decoder.RowCursor;
import io.colonnade.storage.sstable.decoder.RowCursor.Item;
import io.colonnade.storage.sstable.decoder.Tombstone;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Merges one partition from the files that hold it. */
final class PartitionMerger {
  /** What {@link #next} found. */
  enum Step {
    ROW,
    /** Range tombstone markers, which may have changed {@link #rangeDeletion}. */
    MARKERS,
    END
  }

  private static final int INDEXED_PARTITION_BYTES = 4 << 10;

  private static final int PLAIN_FILES_FROM_HEAP = 8;

  private final ClusteringOrder order;
  private final long now;
  private final RowMerger row;
  private final RowCells statics = new RowCells();
  private final Tombstone partitionDeletion = new Tombstone();
  private final Tombstone rangeDeletion = new Tombstone();
  private final Tombstone inForce = new Tombstone();
  private final FileCursor[] files;
  private final FileCursor[] first;
  private final CursorHeap heap;
  private int count;
  private int side;
  private int rowBytes;

  PartitionMerger(ColumnSlots slots, ClusteringOrder order, int maxFiles, long now) {
    this.order = order;
    this.now = now;
    row = new RowMerger(slots);
    files = new FileCursor[maxFiles];
    first = new FileCursor[maxFiles];
    heap = new CursorHeap(order, maxFiles);
  }

  /** How many files hold the partition. */
  int fileCount() {
    return count;
  }

  FileCursor file(int index) {
    return files[index];
  }

  void clear() {
    count = 0;
  }

  /** Adds a file that has just opened the partition. */
  void add(FileCursor file) {
    files[count++] = file;
  }

  /** Merges the partition's deletion and its static row, once all files are added. */
  void start() {
    partitionDeletion.clear();
    int withStatics = 0;
    for (int i = 0; i < count; i++) {
      partitionDeletion.raiseTo(files[i].deletion());
      RowCursor rows = files[i].rows();
      if (rows.layout().statics().length > 0 && !rows.layout().staticIsTheRow()) {
        if (rows.peek() != Item.STATIC_ROW) {
          throw rows.window().corrupt("a partition lacks its static row");
        }
        first[withStatics++] = files[i];
      }
    }
    rangeDeletion.clear();
    inForce.set(partitionDeletion);
    statics.clear();
    if (withStatics > 0) {
      row.merge(first, withStatics, partitionDeletion, Integer.MAX_VALUE, now);
      statics.copy(row.cells());
    }
    moved();
  }

  Tombstone partitionDeletion() {
    return partitionDeletion;
  }

  /** The range deletion in force, unless the partition's covers it. */
  Tombstone rangeDeletion() {
    return rangeDeletion;
  }

  RowCells statics() {
    return statics;
  }

  /** The row of the last step. It and its clustering are valid until the merger moves again. */
  RowMerger row() {
    return row;
  }

  /** The clustering of the last step's row or markers. */
  Values clustering() {
    return first[0].rows().clustering();
  }

  /** Whether the last step's markers lie after their clustering. */
  boolean isAfter() {
    return side == ClusteringOrder.AFTER;
  }

  /** The approximate size of the last step's row. */
  int rowBytes() {
    return rowBytes;
  }

  /** Moves forward to a position. It does nothing if the merger is already past it. */
  void seek(Position target) {
    if (target.prefix().size() > 0 || target.after()) {
      for (int i = 0; i < count; i++) {
        files[i].seek(target);
      }
      moved();
      updateDeletions();
    }
  }

  /** Merges the next row or markers before a position; see {@link RowMerger#merge}. */
  Step next(Position end, int lastSlot) {
    int ties = findFirst();
    if (ties == 0) {
      return Step.END;
    }
    RowCursor leader = first[0].rows();
    side = leader.side();
    if (order.compare(leader.clustering(), side, end.prefix(), end.side()) >= 0) {
      return Step.END;
    }
    if (side == ClusteringOrder.ROW) {
      rowBytes = leader.itemLength() * ties;
      row.merge(first, ties, inForce, lastSlot, now);
      return Step.ROW;
    }
    for (int i = 0; i < ties; i++) {
      first[i].advance();
    }
    updateDeletions();
    return Step.MARKERS;
  }

  /**
   * Lets {@code merger} pick plain rows before a position. Returns their number, which is 0 if the
   * next item is not plain.
   */
  int nextPlain(Position end, int maxRows, PlainMerger merger) {
    Values stop = end.prefix();
    int stopSide = end.side();
    FileCursor[] files = usesHeap() ? heap.front() : this.files;
    int count = usesHeap() ? heap.gather(PLAIN_FILES_FROM_HEAP) : this.count;
    RowCursor waiting = usesHeap() ? heap.firstWaiting() : null;
    if (waiting != null
        && order.compare(waiting.clustering(), waiting.side(), stop, stopSide) < 0) {
      stop = waiting.clustering();
      stopSide = waiting.side();
    }
    for (int i = 0; i < count; i++) {
      PlainRows block = files[i].plain();
      RowCursor rows = files[i].rows();
      if (block.isEmpty() && !rows.atEnd()) {
        block.stage(inForce.timestamp());
        if (block.isEmpty()
            && rows.peek() != Item.END
            && order.compare(rows.clustering(), rows.side(), stop, stopSide) < 0) {
          stop = rows.clustering();
          stopSide = rows.side();
        }
      }
    }
    merger.clear();
    for (int i = 0; i < count; i++) {
      if (!files[i].plain().isEmpty()) {
        merger.add(files[i].plain(), stop, stopSide);
      }
    }
    return merger.pick(maxRows);
  }

  /**
   * Goes back {@code blocksBack} row index blocks from a position in each file, and returns the
   * latest of those blocks' starts.
   */
  @Nullable Position blockStartBefore(Position end, int blocksBack) {
    Position latest = null;
    for (int i = 0; i < count; i++) {
      FileCursor file = files[i];
      RowIndex index = hasSmallPartitions(file.sstable()) ? null : file.rowIndex();
      int block = index == null ? 0 : file.blockOf(index, end) - blocksBack;
      if (index != null && block > 0) {
        Position start = file.blockStart(index, block);
        latest = latest == null || order.compare(start, latest) > 0 ? start : latest;
      }
    }
    return latest;
  }

  /** Whether a file's average partition is too small for a look at its row index to pay. */
  static boolean hasSmallPartitions(SSTable file) {
    return file.dataLength() / Math.max(1, file.partitionEstimate()) < INDEXED_PARTITION_BYTES;
  }

  FileCursor.Mark[] mark() {
    return Arrays.stream(files, 0, count).map(FileCursor::mark).toArray(FileCursor.Mark[]::new);
  }

  void reset(FileCursor.Mark[] marks) {
    for (int i = 0; i < count; i++) {
      files[i].reset(marks[i]);
    }
    moved();
    updateDeletions();
  }

  private boolean usesHeap() {
    return count > CursorHeap.MAX_FILES_FOR_LINEAR_SCAN;
  }

  private void moved() {
    if (usesHeap()) {
      heap.reset(files, count);
    }
  }

  /** Collects the files whose next item comes first. */
  private int findFirst() {
    FileCursor[] files = usesHeap() ? heap.front() : this.files;
    int count = usesHeap() ? heap.gather(1) : this.count;
    int ties = 0;
    for (int i = 0; i < count; i++) {
      RowCursor rows = files[i].rows();
      Item item = rows.peek();
      if (item == Item.END) {
        continue;
      }
      if (item == Item.STATIC_ROW) {
        throw rows.window().corrupt("a static row stands among the others");
      }
      RowCursor leader = ties == 0 ? rows : first[0].rows();
      int comparison =
          ties == 0
              ? 0
              : order.compare(rows.clustering(), rows.side(), leader.clustering(), leader.side());
      if (comparison < 0) {
        ties = 0;
      }
      if (comparison <= 0) {
        first[ties++] = files[i];
      }
    }
    return ties;
  }

  private void updateDeletions() {
    long before = inForce.timestamp();
    rangeDeletion.clear();
    for (int i = 0; i < count; i++) {
      rangeDeletion.raiseTo(files[i].rows().openRange());
    }
    if (!rangeDeletion.supersedes(partitionDeletion)) {
      rangeDeletion.clear();
    }
    inForce.set(rangeDeletion.exists() ? rangeDeletion : partitionDeletion);
    if (inForce.timestamp() != before) {
      for (int i = 0; i < count; i++) {
        files[i].plain().discard();
      }
    }
  }
}
