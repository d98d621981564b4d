package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.table.CellSink;

/** A deletion of a partition, range, row or column, or none. It hides timestamps up to its own. */
public final class Tombstone {
  private long timestamp = CellSink.NO_TIMESTAMP;
  private long deletedAt = CellSink.NEVER;

  public long timestamp() {
    return timestamp;
  }

  public long deletedAt() {
    return deletedAt;
  }

  public boolean exists() {
    return timestamp != CellSink.NO_TIMESTAMP;
  }

  public void clear() {
    set(CellSink.NO_TIMESTAMP, CellSink.NEVER);
  }

  /** Only the timestamp says that there is no deletion, since servers differ in its other field. */
  void set(long newTimestamp, long newDeletedAt) {
    timestamp = newTimestamp;
    deletedAt = exists() ? newDeletedAt : CellSink.NEVER;
  }

  public void set(Tombstone other) {
    timestamp = other.timestamp;
    deletedAt = other.deletedAt;
  }

  public boolean supersedes(Tombstone other) {
    return timestamp != other.timestamp ? timestamp > other.timestamp : deletedAt > other.deletedAt;
  }

  public void raiseTo(Tombstone other) {
    if (other.supersedes(this)) {
      set(other);
    }
  }
}
