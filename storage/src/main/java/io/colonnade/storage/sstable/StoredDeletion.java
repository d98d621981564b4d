package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.table.CellSink;

/** A deletion as partition headers and indexes store it, without deltas. The object is reused. */
public final class StoredDeletion {
  private static final int LIVE = 0x80;
  private static final int FULL_BYTES = Long.BYTES + Integer.BYTES;

  long timestamp = CellSink.NO_TIMESTAMP;
  long deletedAt = CellSink.NEVER;

  void set(StoredDeletion other) {
    timestamp = other.timestamp;
    deletedAt = other.deletedAt;
  }

  boolean isSame(StoredDeletion other) {
    return timestamp == other.timestamp && deletedAt == other.deletedAt;
  }

  void clear() {
    timestamp = CellSink.NO_TIMESTAMP;
    deletedAt = CellSink.NEVER;
  }

  public long timestamp() {
    return timestamp;
  }

  public long deletedAt() {
    return deletedAt;
  }

  /** The size of the deletion that starts with this unsigned byte, or 0 if the byte is invalid. */
  public static int sizeAt(int first, Version version) {
    if (first < LIVE || !version.hasUnsignedDeletionTime()) {
      return FULL_BYTES;
    }
    return first == LIVE ? 1 : 0;
  }

  /**
   * Reads int32 seconds and an int64 timestamp. From {@code oa} on they come in the opposite order,
   * and the single byte 0x80 stands for no deletion.
   */
  public void read(byte[] bytes, int at, Version version) {
    boolean swapped = version.hasUnsignedDeletionTime();
    timestamp =
        swapped && bytes[at] < 0
            ? CellSink.NO_TIMESTAMP
            : BigEndian.getLong(bytes, swapped ? at : at + Integer.BYTES);
    deletedAt =
        timestamp == CellSink.NO_TIMESTAMP
            ? CellSink.NEVER
            : Integer.toUnsignedLong(BigEndian.getInt(bytes, swapped ? at + Long.BYTES : at));
  }

  /** Rows.db always has the timestamp first and no flag byte. ScyllaDB's may be negative. */
  void readFromTrie(ByteInput in) {
    timestamp = in.readLong();
    deletedAt = Integer.toUnsignedLong(in.readInt());
  }

  void read(ByteInput in, Version version) {
    int size = sizeAt(in.readByte(), version);
    if (size == 0) {
      throw in.damaged("a deletion has unknown flags");
    }
    read(in.seek(in.position() - 1).readBytes(size), 0, version);
  }
}
