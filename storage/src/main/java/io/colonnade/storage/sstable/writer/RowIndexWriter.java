package io.colonnade.storage.sstable.writer;

import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;

import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.schema.VarInt;
import io.colonnade.storage.sstable.ByteOutput;

/** Writes one partition's row index: the blocks of rows by which a reader seeks to a slice. */
final class RowIndexWriter {
  /** A block is the size of one compressed chunk, so a short slice costs one or two chunks. */
  private static final int BLOCK_BYTES = 16 << 10;

  /** Widths are stored as their difference from this. */
  private static final int WIDTH_BASE = 64 << 10;

  private final ClusteringEncoder clustering;
  private final ByteOutput blocks = new ByteOutput();
  private final ByteOutput offsets = new ByteOutput();
  private final ByteOutput head = new ByteOutput();
  private long blockStart = -1;

  RowIndexWriter(ClusteringEncoder clustering) {
    this.clustering = clustering;
  }

  /** Notes a row or a range marker that starts at this offset in its partition. */
  void add(int kind, Values prefix, long offset) {
    if (blockStart < 0) {
      blockStart = offset;
      offsets.putInt(blocks.size());
      clustering.putPrefix(blocks, kind, prefix);
    }
  }

  /** The bytes that the open block may still take before it is full; 0 if none is open. */
  long room(long offset) {
    return blockStart < 0 ? 0 : blockStart + BLOCK_BYTES - offset;
  }

  /** Ends the open block, if any, given its last entry and the range deletion then in force. */
  void endBlock(int kind, Values last, long offset, long openTimestamp, long openDeletedAt) {
    if (blockStart < 0) {
      return;
    }
    clustering.putPrefix(blocks, kind, last);
    blocks.putVarInt(blockStart);
    blocks.putVarInt(VarInt.zigzag(offset - blockStart - WIDTH_BASE));
    blocks.putByte(openTimestamp == NO_TIMESTAMP ? 0 : 1);
    if (openTimestamp != NO_TIMESTAMP) {
      blocks.putDeletion(openTimestamp, openDeletedAt);
    }
    blockStart = -1;
  }

  /** Writes the partition's row index after its size, which is 0 for less than two blocks. */
  void drainTo(ByteOutput out, long headerLength, long deletionTimestamp, long deletedAt) {
    int count = offsets.size() / Integer.BYTES;
    if (count < 2) {
      out.putVarInt(0);
    } else {
      head.clear();
      head.putVarInt(headerLength);
      head.putDeletion(deletionTimestamp, deletedAt);
      head.putVarInt(count);
      out.putVarInt((long) head.size() + blocks.size() + offsets.size());
      out.put(head);
      out.put(blocks);
      out.put(offsets);
    }
    blocks.clear();
    offsets.clear();
  }
}
