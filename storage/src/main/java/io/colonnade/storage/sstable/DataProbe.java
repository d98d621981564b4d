package io.colonnade.storage.sstable;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Counters;
import org.jspecify.annotations.Nullable;

/** Reads parts of Data.db to check what an index claims, since only the data has checksums. */
final class DataProbe extends ByteInput {
  private final SSTable sstable;
  private final Component index;
  private final Counters counters;
  private final Values clustering = new Values();
  private final StoredDeletion deletion = new StoredDeletion();
  private @Nullable ChunkReader chunks;
  private long sequentialFrom;

  /** A probe that blames {@code index} for positions at which the data makes no sense. */
  DataProbe(SSTable sstable, Component index, Counters counters) {
    super(sstable.dataLength());
    this.sstable = sstable;
    this.index = index;
    this.counters = counters;
  }

  boolean hasKeyAt(long partition, byte[] key, int keyLength) {
    if (seek(partition).readShort() != keyLength) {
      return false;
    }
    for (int i = 0; i < keyLength; i++) {
      if ((byte) readByte() != key[i]) {
        return false;
      }
    }
    return true;
  }

  /** The position after the partition that starts here. */
  long endOfPartition(long partition) {
    skip(seek(partition).readShort());
    deletion.read(this, sstable.version());
    skipRows(Long.MAX_VALUE, deletion);
    return position();
  }

  /**
   * Reads through a block of rows, which must end exactly at {@code end}, and applies its range
   * markers to {@code open}.
   */
  void replay(long start, long end, StoredDeletion open) {
    seek(start);
    skipRows(end, open);
    if (position() != end) {
      throw damaged("a block of the row index does not start and end between rows");
    }
  }

  private void skipRows(long limit, StoredDeletion open) {
    while (position() < limit) {
      int flags = readByte();
      if ((flags & RowFlags.END_OF_PARTITION) != 0) {
        return;
      } else if ((flags & RowFlags.IS_MARKER) != 0) {
        readMarker(open);
        continue;
      }
      if ((flags & RowFlags.HAS_EXTENDED_FLAGS) == 0
          || (readByte() & RowFlags.EXTENDED_IS_STATIC) == 0) {
        Prefixes.readRow(this, sstable.header().clustering(), clustering);
      }
      skip(readVarInt());
    }
  }

  /**
   * A marker has one or two deletions. Unless it only ends a range, the last is the one it opens.
   */
  private void readMarker(StoredDeletion open) {
    SerializationHeader header = sstable.header();
    int kind = readByte();
    Prefixes.read(this, kind, header.clustering(), clustering);
    long end = readCount(Integer.MAX_VALUE) + position();
    readVarInt(); // the size of the row before
    while (position() < end) {
      open.timestamp = header.minTimestamp() + readVarInt();
      open.deletedAt = Integer.toUnsignedLong((int) (header.minLocalDeletionTime() + readVarInt()));
    }
    if (kind == RowFlags.END_BEFORE || kind == RowFlags.END_AFTER) {
      open.clear();
    }
  }

  @Override
  void fill(long at) {
    if (chunks == null) {
      chunks = sstable.openChunks(counters);
      window = new byte[(int) Math.min(chunks.chunkLength(), length())];
    }
    long start = at - at % chunks.chunkLength();
    if (start != windowStart + windowLength) {
      sequentialFrom = start;
    }
    chunks.expect(start + (start - sequentialFrom));
    windowLength = 0;
    windowStart = start;
    windowLength = chunks.read(start, window, 0);
  }

  @Override
  ColonnadeException damaged(String what) {
    return new ColonnadeException(
        "%s does not match %s at position %d, so one of them is damaged: %s"
            .formatted(sstable.files().path(index), sstable.name(), position(), what));
  }

  @Override
  public void close() {
    if (chunks != null) {
      chunks.close();
    }
  }
}
