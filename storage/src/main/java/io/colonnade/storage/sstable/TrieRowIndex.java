package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.Position;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One partition's trie in Rows.db. A payload is a block's offset and, if flagged, the range
 * deletion that is open at its start. One more entry points to the partition's last byte. A trie
 * cannot find its nth entry, so it is walked once. Of very many blocks, evenly spaced ones are
 * kept.
 */
final class TrieRowIndex implements RowIndex {
  private static final int MAX_BLOCKS = 1 << 15;
  private static final int HAS_OPEN_DELETION = 8;

  private final DataProbe data;
  private final long[] positions;
  private final StoredDeletion[] openDeletions;
  private final BitSet confirmed = new BitSet();

  TrieRowIndex(ByteInput in, DataProbe data, long partition, long root, long blocks) {
    this.data = data;
    if (blocks <= 0 || blocks > in.length()) {
      throw in.damaged("a partition has " + blocks + " blocks");
    }
    long stride = (blocks + MAX_BLOCKS - 1) / MAX_BLOCKS;
    int kept = (int) ((blocks + stride - 1) / stride);
    positions = new long[kept + 1];
    openDeletions = new StoredDeletion[kept + 1];
    Arrays.fill(openDeletions, new StoredDeletion());
    Trie trie = new Trie(in);
    trie.first(root);
    long position = partition + readOffset(trie);
    for (long block = 0; block < blocks; block++) {
      if (block % stride == 0) {
        int slot = (int) (block / stride);
        positions[slot] = position;
        if ((trie.flags() & HAS_OPEN_DELETION) != 0) {
          openDeletions[slot] = new StoredDeletion();
          openDeletions[slot].readFromTrie(in);
        }
      }
      long earlier = position;
      position = trie.next() ? partition + readOffset(trie) : earlier;
      if (position <= earlier) {
        throw in.damaged("the blocks of a row index do not follow each other");
      }
    }
    positions[kept] = position;
    if (trie.next()) {
      throw in.damaged("a row index has more than its " + blocks + " blocks");
    }
  }

  static long partitionLength(ByteInput in, long root) {
    Trie trie = new Trie(in);
    trie.last(root);
    return readOffset(trie) + 1;
  }

  @Override
  public int blocks() {
    return positions.length - 1;
  }

  @Override
  public long position(int block) {
    confirm(block);
    return positions[block];
  }

  @Override
  public long openTimestamp(int block) {
    confirm(block);
    return openDeletions[block].timestamp;
  }

  @Override
  public long openDeletedAt(int block) {
    confirm(block);
    return openDeletions[block].deletedAt;
  }

  @Override
  public @Nullable Position start(int block) {
    return null;
  }

  /**
   * Checks an entry against Data.db: the previous block's rows must end there, with its deletion.
   */
  private void confirm(int block) {
    if (confirmed.get(block)) {
      return;
    }
    int before = Math.max(0, block - 1);
    StoredDeletion open = new StoredDeletion();
    if (before > 0) {
      open.set(openDeletions[before]);
    }
    data.replay(positions[before], positions[before + 1], open);
    if (block == 0
        ? !openDeletions[0].isSame(new StoredDeletion())
        : !open.isSame(openDeletions[block])) {
      throw data.damaged("they disagree on a range deletion");
    }
    confirmed.set(block);
  }

  private static long readOffset(Trie trie) {
    return trie.payload().readSigned(trie.flags() & ~HAS_OPEN_DELETION);
  }
}
