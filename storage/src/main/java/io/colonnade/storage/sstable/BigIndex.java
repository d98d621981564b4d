package io.colonnade.storage.sstable;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.table.Counters;
import org.jspecify.annotations.Nullable;

/**
 * Index.db. An entry is a key, a vint position, and a vint size of the row index that follows,
 * which holds the length of the partition's header, its deletion, a vint count, the blocks, and an
 * int32 offset for each block.
 */
final class BigIndex extends IndexCursor {
  private static final long UNCHECKED = Long.MIN_VALUE;

  private final FileInput in;
  private final Summary summary;
  private final StoredDeletion deletion = new StoredDeletion();
  private long entryStart;
  private long entryEnd;
  private long expectedToken = UNCHECKED;
  private long blocksStart;
  private int blocks;

  BigIndex(SSTable sstable, Summary summary, Counters counters) {
    super(sstable, Component.INDEX, counters);
    this.summary = summary;
    in = new FileInput(sstable.files(), Component.INDEX, counters);
    if (in.length() <= SSTable.KEPT_INDEX_BYTES) {
      in.share(sstable.wholeIndex());
    }
  }

  /** Where in Index.db the current entry starts. */
  long entryStart() {
    return entryStart;
  }

  @Override
  void jump(PartitionKey from) {
    int sample = summary.floor(from);
    entryEnd = sample < 0 ? 0 : summary.position(sample);
    expectedToken = sample < 0 ? UNCHECKED : summary.token(sample);
  }

  @Override
  boolean isNear(PartitionKey from) {
    int sample = summary.floor(from);
    return sample < 0 || summary.position(sample) <= entryEnd;
  }

  @Override
  boolean read(Entry entry) {
    if (entryEnd == in.length()) {
      return false;
    }
    entryStart = entryEnd;
    entry.readKey(in.seek(entryStart));
    if (expectedToken != UNCHECKED && entry.token != expectedToken) {
      throw in.damaged(
          "it does not match Summary.db, which can be removed if it is the damaged one");
    }
    expectedToken = UNCHECKED;
    entry.position = in.readVarInt();
    int size = in.readCount(Integer.MAX_VALUE);
    entryEnd = in.position() + size;
    blocks = size == 0 ? 0 : readRowIndexHeader();
    return true;
  }

  @Override
  public @Nullable RowIndex rows() {
    if (blocks == 0) {
      return null;
    }
    in.prefetch(blocksStart, entryEnd);
    return new BigRowIndex(sstable, in, data, position(), blocksStart, entryEnd, blocks);
  }

  @Override
  public void close() {
    try (data) {
      in.close();
    }
  }

  /**
   * Returns the number of blocks. A damaged size could hide whole entries, so it is checked by
   * looking for the block offsets at the end that it declares.
   */
  private int readRowIndexHeader() {
    in.readVarInt();
    deletion.read(in, sstable.version());
    int count = in.readCount(Integer.MAX_VALUE);
    blocksStart = in.position();
    long offsets = entryEnd - (long) count * Integer.BYTES;
    if (count == 0
        || offsets <= blocksStart
        || in.seek(offsets).readInt() != 0
        || (count > 1 && in.readInt() <= 0)) {
      throw in.damaged("a row index does not have the size that it declares");
    }
    return count;
  }
}
