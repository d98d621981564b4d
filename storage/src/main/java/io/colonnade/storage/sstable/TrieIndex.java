package io.colonnade.storage.sstable;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.VarInt;
import io.colonnade.storage.table.Counters;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Partitions.db: a trie of the shortest prefixes that tell the keys apart. The file's last eight
 * bytes are the position of its root. A payload is either the complement of a position in Data.db,
 * or the position of an entry in Rows.db. Such an entry holds the key, the position in Data.db, the
 * root of the partition's trie of blocks, and the number of blocks.
 *
 * <p>A damaged trie can lose a branch without a trace, so each partition is checked to start where
 * the previous one ended.
 */
final class TrieIndex extends IndexCursor {
  private static final int HAS_HASH_BYTE = 8;
  private static final long NO_ROW_INDEX = -1;

  private final FileInput partitionsFile;
  private final FileInput rowsFile;
  private final Trie partitions;
  private final Entry scratch = new Entry();
  private boolean justJumped;
  private long partition;
  private long rowsRoot;
  private long blocks;
  private long root = -1;
  private @Nullable TrieRowIndex rows;

  TrieIndex(SSTable sstable, Counters counters) {
    super(sstable, Component.PARTITIONS, counters);
    partitionsFile = new FileInput(sstable.files(), Component.PARTITIONS, counters);
    rowsFile = new FileInput(sstable.files(), Component.ROWS, counters);
    partitions = new Trie(partitionsFile);
  }

  /**
   * The first and last key, for ScyllaDB's files, whose Statistics.db lacks them. The footer of
   * Partitions.db has them too, but without a checksum, so they are taken from the partitions with
   * which Data.db starts and ends. The cursor must not have moved yet.
   */
  KeyRange keyRange() {
    next();
    PartitionKey first = confirmedKey(position(), key(), keyLength());
    partitions.last(root);
    readPayload(scratch);
    if (endOfPartition() != data.length()) {
      throw data.damaged("they end with different partitions");
    }
    return new KeyRange(first, confirmedKey(partition, scratch.key, scratch.keyLength));
  }

  /** Positions at evenly spaced tokens. */
  Samples probe(TokenRange tokens, int count) {
    Samples samples = new Samples();
    samples.add(tokens.start() + 1, 0);
    long step = Long.divideUnsigned(tokens.end() - tokens.start(), count);
    for (int i = 1; i < count; i++) {
      jump(PartitionKey.before(tokens.start() + i * step));
      int last = samples.size() - 1;
      if (scratch.position > samples.position(last) && scratch.token >= samples.token(last)) {
        samples.add(scratch.token, scratch.position);
      }
    }
    return samples;
  }

  @Override
  void jump(PartitionKey from) {
    if (root < 0) {
      root = partitionsFile.seek(partitionsFile.length() - Long.BYTES).readLong();
    }
    partitions.floor(root, TriePaths.lowerBound(sstable.partitioner(), from));
    readPayload(scratch);
    if (compare(scratch, from) > 0) {
      // The entry's prefix matched, but the rest of its key is greater.
      if (!partitions.previous()) {
        partitions.first(root);
      }
      readPayload(scratch);
    }
    justJumped = true;
  }

  @Override
  boolean isNear(PartitionKey from) {
    return from.token() == token();
  }

  @Override
  boolean read(Entry entry) {
    if (justJumped) {
      justJumped = false;
      readPayload(entry);
      return true;
    }
    long end = endOfPartition();
    boolean found = partitions.next();
    if (found) {
      readPayload(entry);
    }
    if (end != (found ? entry.position : data.length())) {
      throw data.damaged(
          "with Rows.db, it lists no partition at " + end + ", where the last one ends");
    }
    return found;
  }

  @Override
  public @Nullable RowIndex rows() {
    if (rows == null && rowsRoot != NO_ROW_INDEX) {
      rows = new TrieRowIndex(rowsFile, data, partition, rowsRoot, blocks);
    }
    return rows;
  }

  @Override
  public void close() {
    try (data;
        rowsFile) {
      partitionsFile.close();
    }
  }

  private PartitionKey confirmedKey(long position, byte[] key, int keyLength) {
    if (!data.hasKeyAt(position, key, keyLength)) {
      throw data.damaged("they hold different keys");
    }
    return sstable.partitioner().key(Arrays.copyOf(key, keyLength));
  }

  private void readPayload(Entry entry) {
    ByteInput payload = partitions.payload();
    int width = partitions.flags();
    if (width >= HAS_HASH_BYTE) {
      payload.skip(1);
      width -= HAS_HASH_BYTE - 1;
    }
    long pointer = payload.readSigned(width);
    rows = null;
    if (pointer < 0) {
      partition = ~pointer;
      rowsRoot = NO_ROW_INDEX;
      entry.readKey(data.seek(partition));
    } else {
      entry.readKey(rowsFile.seek(pointer));
      long base = rowsFile.position();
      partition = rowsFile.readVarInt();
      rowsRoot = base + VarInt.unzigzag(rowsFile.readVarInt());
      blocks = rowsFile.readVarInt();
    }
    entry.position = partition;
  }

  private long endOfPartition() {
    return rowsRoot == NO_ROW_INDEX
        ? data.endOfPartition(partition)
        : partition + TrieRowIndex.partitionLength(rowsFile, rowsRoot);
  }
}
