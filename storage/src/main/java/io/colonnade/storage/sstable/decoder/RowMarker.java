package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.table.CellSink;

/** The row marker that an INSERT writes. While it is live the row exists, even without cells. */
public final class RowMarker {
  /** A materialized view gives this TTL to a marker that is dead as soon as it is written. */
  private static final int EXPIRED = Integer.MAX_VALUE;

  private long timestamp = CellSink.NO_TIMESTAMP;
  private int ttl;
  private long expiry = CellSink.NEVER;

  public long timestamp() {
    return timestamp;
  }

  public int ttl() {
    return ttl;
  }

  public long expiry() {
    return expiry;
  }

  public boolean exists() {
    return timestamp != CellSink.NO_TIMESTAMP;
  }

  public boolean isLive(long now) {
    return exists() && now < expiry && ttl != EXPIRED;
  }

  public boolean isDeadFromTheStart() {
    return ttl == EXPIRED;
  }

  public void clear() {
    set(CellSink.NO_TIMESTAMP, CellSink.NO_TTL, CellSink.NEVER);
  }

  void set(long newTimestamp, int newTtl, long newExpiry) {
    timestamp = newTimestamp;
    ttl = newTtl;
    expiry = newExpiry;
  }

  public void raiseTo(RowMarker other) {
    if (other.supersedes(this)) {
      set(other.timestamp, other.ttl, other.expiry);
    }
  }

  private boolean supersedes(RowMarker other) {
    if (timestamp != other.timestamp) {
      return timestamp > other.timestamp;
    }
    if ((ttl == EXPIRED) != (other.ttl == EXPIRED)) {
      return ttl == EXPIRED;
    }
    if ((ttl == CellSink.NO_TTL) != (other.ttl == CellSink.NO_TTL)) {
      return ttl != CellSink.NO_TTL;
    }
    return expiry != other.expiry ? expiry > other.expiry : ttl < other.ttl;
  }
}
