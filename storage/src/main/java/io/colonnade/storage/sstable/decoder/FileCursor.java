package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.sstable.PartitionIndex;
import io.colonnade.storage.sstable.RowIndex;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.StoredDeletion;
import io.colonnade.storage.sstable.decoder.RowCursor.Item;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Moves through one file's partitions, and seeks within them. A scan reads Data.db alone; the
 * indexes are consulted only to jump.
 */
public final class FileCursor {
  /** Stepping over this many rows costs about as much as a look at the index. */
  private static final int ROWS_BEFORE_INDEX = 32;

  private static final long NOWHERE = -1;

  private final OpenFile file;
  private final SSTable sstable;
  private final DataWindow window;
  private final RowCursor rows;
  private final PlainRows plain;
  private final ClusteringOrder order;
  private final StoredDeletion stored = new StoredDeletion();
  private final Tombstone deletion = new Tombstone();

  private byte[] key = new byte[0];
  private int keyLength;
  private long token;
  private long partitionStart;

  /** The position of the partition that the index stands on, if any. */
  private long indexedPartition = NOWHERE;

  /** A position in the partition to come back to, with the range deletion that is open there. */
  public record Mark(long position, long openTimestamp, long openDeletedAt) {}

  public FileCursor(
      OpenFile file, FileLayout layout, Projection projection, ClusteringOrder order) {
    this.file = file;
    this.sstable = file.sstable();
    this.window = new DataWindow(file);
    this.rows = new RowCursor(sstable, window, layout);
    this.plain = new PlainRows(rows, projection);
    this.order = order;
  }

  public SSTable sstable() {
    return sstable;
  }

  public RowCursor rows() {
    return rows;
  }

  public PlainRows plain() {
    return plain;
  }

  public byte[] key() {
    return key;
  }

  public int keyLength() {
    return keyLength;
  }

  public long token() {
    return token;
  }

  public Tombstone deletion() {
    return deletion;
  }

  /** Closes the file. The cursor opens it again if it is used. */
  public void release() {
    file.close();
  }

  /** The position in Data.db of the first partition at or after a key. */
  public long positionOf(PartitionKey from) {
    return moveIndex(from) ? indexedPartition : sstable.dataLength();
  }

  /** Opens the first partition at or after a key, if there is one. */
  public boolean openFrom(PartitionKey from) {
    if (!moveIndex(from)) {
      return false;
    }
    openIndexed();
    return true;
  }

  /** Opens the partition with this key, if there is one. */
  public boolean open(PartitionKey wanted) {
    if (!moveIndex(wanted) || !indexHas(wanted.bytes(), wanted.bytes().length)) {
      return false;
    }
    openIndexed();
    return true;
  }

  /** Opens the partition after this one, wherever in this one the cursor is. */
  public boolean openNext() {
    long previousToken = token;
    if (!stepToEnd()) {
      PartitionIndex index = indexOnThisPartition();
      if (!index.next()) {
        indexedPartition = NOWHERE;
        return false;
      }
      indexedPartition = index.position();
      openIndexed();
    } else if (window.atEnd()) {
      return false;
    } else {
      readHeader();
    }
    if (token < previousToken) {
      throw window.corrupt("the partitions are out of order");
    }
    return true;
  }

  /** Moves back to the start of the current partition. */
  void rewind() {
    moveTo(partitionStart);
    readHeader();
  }

  long partitionStart() {
    return partitionStart;
  }

  /** Moves past the item peeked at. */
  public void advance() {
    rows.advance();
    plain.skipOne();
  }

  /** Moves forward past every row and marker up to a position. */
  public void seek(Position target) {
    for (int steps = 0; isAtOrBefore(target); steps++) {
      advance();
      if (steps == ROWS_BEFORE_INDEX) {
        jumpTowards(target);
      }
      if (steps >= ROWS_BEFORE_INDEX) {
        plain.skipThrough(target, order);
      }
    }
  }

  /** The partition's row index, if it has one; valid until this cursor moves. */
  public @Nullable RowIndex rowIndex() {
    return rows.layout().staticIsTheRow() ? null : indexOnThisPartition().rows();
  }

  /** The last block that starts at or before a position, or the first if none does. */
  public int blockOf(RowIndex index, Position target) {
    int low = 0;
    int high = index.blocks() - 1;
    if (target.equals(Position.LAST)) {
      return high;
    }
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (order.compare(blockStart(index, middle), target) <= 0) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** A position after all rows of earlier blocks, and before all rows of this one. */
  public Position blockStart(RowIndex index, int block) {
    Position start = index.start(block);
    if (start != null) {
      return start;
    }
    Mark here = mark();
    moveTo(index.position(block));
    if (rows.peek() == Item.END) {
      throw window.corrupt("the row index points to the end of a partition");
    }
    start = new Position(rows.clustering().copy(), rows.side() == ClusteringOrder.AFTER);
    reset(here);
    return start;
  }

  public Mark mark() {
    Tombstone open = rows.openRange();
    return new Mark(window.filePosition(), open.timestamp(), open.deletedAt());
  }

  public void reset(Mark mark) {
    moveTo(mark.position());
    rows.openRange().set(mark.openTimestamp(), mark.openDeletedAt());
  }

  private boolean isAtOrBefore(Position target) {
    return rows.peek() != Item.END
        && order.compare(rows.clustering(), rows.side(), target.prefix(), target.side()) <= 0;
  }

  private void jumpTowards(Position target) {
    RowIndex index = rowIndex();
    if (index != null) {
      int block = blockOf(index, target);
      if (index.position(block) > window.filePosition()) {
        reset(
            new Mark(
                index.position(block), index.openTimestamp(block), index.openDeletedAt(block)));
      }
    }
  }

  /**
   * Steps past the end of the partition; false if that is too far, and the index should be used.
   */
  private boolean stepToEnd() {
    for (int steps = 0; steps < ROWS_BEFORE_INDEX; steps++) {
      boolean end = rows.peek() == Item.END;
      advance();
      if (end) {
        return true;
      }
    }
    return false;
  }

  private boolean moveIndex(PartitionKey from) {
    PartitionIndex index = file.index();
    index.seek(from);
    if (!index.next()) {
      indexedPartition = NOWHERE;
      return false;
    }
    indexedPartition = index.position();
    return true;
  }

  private boolean indexHas(byte[] wanted, int length) {
    PartitionIndex index = file.index();
    return Arrays.equals(index.key(), 0, index.keyLength(), wanted, 0, length);
  }

  private PartitionIndex indexOnThisPartition() {
    if (indexedPartition != partitionStart) {
      boolean found = moveIndex(new PartitionKey(token, Arrays.copyOf(key, keyLength)));
      if (!found || indexedPartition != partitionStart) {
        throw sstable.corrupt(partitionStart, "the index lacks this partition");
      }
    }
    return file.index();
  }

  private void openIndexed() {
    moveTo(indexedPartition);
    readHeader();
    if (!indexHas(key, keyLength)) {
      throw sstable.corrupt(partitionStart, "the index has another key for this partition");
    }
  }

  private void moveTo(long position) {
    window.seek(position);
    rows.moved();
    plain.discard();
  }

  /** Reads a partition's header: a uint16 length, the key and the deletion. */
  private void readHeader() {
    partitionStart = window.filePosition();
    window.require(Short.BYTES);
    keyLength = BigEndian.getUnsignedShort(window.bytes(), window.position());
    window.require(Short.BYTES + keyLength);
    if (key.length < keyLength) {
      key = new byte[keyLength];
    }
    System.arraycopy(window.bytes(), window.position() + Short.BYTES, key, 0, keyLength);
    window.skip(Short.BYTES + keyLength);
    token = sstable.partitioner().token(key, 0, keyLength);
    readDeletion();
    rows.openRange().clear();
  }

  private void readDeletion() {
    int size = StoredDeletion.sizeAt(window.byteAt(0), sstable.version());
    if (size == 0) {
      throw window.corrupt("a partition's deletion has unknown flags");
    }
    window.require(size);
    stored.read(window.bytes(), window.position(), sstable.version());
    deletion.set(stored.timestamp(), stored.deletedAt());
    window.skip(size);
  }
}
