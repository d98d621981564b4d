package io.colonnade.storage.sstable;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.VarInt;
import io.colonnade.storage.table.Counters;
import org.jspecify.annotations.Nullable;

/**
 * Partitions.db: a trie of the shortest prefixes that tell keys apart, whose root is named by the
 * file's last eight bytes. A payload is the complement of a position in Data.db, or a position in
 * Rows.db, where the key, the data's position, the root of a trie of blocks and their count stand.
 * A damaged trie can lose a branch without a trace, so each partition must start where the last
 * ended.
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
      rows = new TrieRowIndex(sstable, rowsFile, data, partition, rowsRoot, blocks);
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
