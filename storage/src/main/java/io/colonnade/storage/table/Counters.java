package io.colonnade.storage.table;

/** The metrics of one task, for the Spark UI. Only the task's thread may use them. */
public final class Counters {
  /** What is counted. */
  public enum Kind {
    FILES_READ,
    PARTITIONS_READ,
    /** Bytes as they are stored or sent, indexes included. */
    BYTES_READ,
    /** Reads from a file system, or pages and statements sent to a cluster. */
    REQUESTS,
    RETRIES,
    ROWS_WRITTEN,
    BYTES_WRITTEN
  }

  private final long[] counts = new long[Kind.values().length];

  @SuppressWarnings("EnumOrdinal")
  public void add(Kind kind, long amount) {
    counts[kind.ordinal()] += amount;
  }

  @SuppressWarnings("EnumOrdinal")
  public long get(Kind kind) {
    return counts[kind.ordinal()];
  }
}
