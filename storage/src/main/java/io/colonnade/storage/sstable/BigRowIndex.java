package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.schema.VarInt;

/**
 * The blocks of one entry of Index.db, read one at a time. A block is its first and last
 * clustering, its offset and width, and the range deletion open at its end. Each is checked against
 * the one before it, which must end where it starts.
 */
final class BigRowIndex implements RowIndex {
  private static final int WIDTH_BASE = 64 << 10;

  private final SSTable sstable;
  private final ByteInput in;
  private final DataProbe data;
  private final ClusteringOrder order;
  private final long partition;
  private final long blocksStart;
  private final long offsetsStart;
  private final int blocks;
  private final Block current = new Block();
  private final Block previous = new Block();
  private final StoredDeletion open = new StoredDeletion();
  private int loaded = -1;
  private int openBefore = -1;

  BigRowIndex(
      SSTable sstable,
      ByteInput in,
      DataProbe data,
      long partition,
      long start,
      long end,
      int blocks) {
    this.sstable = sstable;
    this.in = in;
    this.data = data;
    this.partition = partition;
    this.blocks = blocks;
    order = new ClusteringOrder(sstable.header().clustering());
    blocksStart = start;
    offsetsStart = end - (long) blocks * Integer.BYTES;
  }

  @Override
  public int blocks() {
    return blocks;
  }

  @Override
  public long position(int block) {
    load(block);
    return partition + current.offset;
  }

  @Override
  public long openTimestamp(int block) {
    return openDeletion(block).timestamp;
  }

  @Override
  public long openDeletedAt(int block) {
    return openDeletion(block).deletedAt;
  }

  @Override
  public Position start(int block) {
    load(block);
    return new Position(current.first.copy(), current.firstSide == ClusteringOrder.AFTER);
  }

  /**
   * The range deletion open at the start of a block, which the previous block records. If that
   * differs from what the block before it records, it is checked against Data.db.
   */
  private StoredDeletion openDeletion(int block) {
    if (block != openBefore) {
      open.clear();
      if (block > 0) {
        load(block - 1);
        open.set(previous.openAtEnd);
        if (!open.isSame(current.openAtEnd)) {
          long start = partition + current.offset;
          data.replay(start, position(block), open);
          if (open.timestamp != previous.openAtEnd.timestamp) {
            throw data.damaged("they disagree on a range deletion");
          }
        }
      }
      openBefore = block;
    }
    return open;
  }

  private void load(int block) {
    if (block == loaded) {
      return;
    }
    loaded = -1;
    current.read(block);
    if (block == 0) {
      if (blocks > 1) {
        previous.read(1);
        requireAdjacent(current, previous);
      }
      previous.openAtEnd.clear();
    } else {
      previous.read(block - 1);
      requireAdjacent(previous, current);
    }
    loaded = block;
  }

  private void requireAdjacent(Block earlier, Block later) {
    try {
      if (earlier.offset + earlier.width != later.offset
          || order.compare(earlier.last, earlier.lastSide, later.first, later.firstSide) > 0) {
        throw in.damaged("the blocks of a row index do not follow each other");
      }
    } catch (MalformedValueException e) {
      throw in.damaged(String.valueOf(e.getMessage()));
    }
  }

  private final class Block {
    final Values first = new Values();
    final Values last = new Values();
    final StoredDeletion openAtEnd = new StoredDeletion();
    int firstSide;
    int lastSide;
    long offset;
    long width;

    void read(int block) {
      long start = blocksStart + in.seek(offsetsStart + (long) block * Integer.BYTES).readInt();
      long end = block + 1 < blocks ? blocksStart + in.readInt() : offsetsStart;
      firstSide = Prefixes.read(in.seek(start), sstable.header().clustering(), first);
      lastSide = Prefixes.read(in, sstable.header().clustering(), last);
      offset = in.readVarInt();
      width = VarInt.unzigzag(in.readVarInt()) + WIDTH_BASE;
      openAtEnd.clear();
      if (in.readByte() != 0) {
        openAtEnd.read(in, sstable.version());
      }
      if (in.position() != end || offset <= 0 || offset >= sstable.dataLength() - partition) {
        throw in.damaged("a block of a row index is out of place");
      }
    }
  }
}
