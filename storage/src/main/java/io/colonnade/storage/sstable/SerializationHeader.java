package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import java.util.List;

/**
 * What decoding one file needs: its own columns in stored order, and the minimums that its
 * timestamps, deletion times and TTLs are deltas from. Files do not name their clustering columns,
 * which are called {@code column1}, {@code column2} and so on here.
 */
public record SerializationHeader(
    long minTimestamp,
    long minLocalDeletionTime,
    int minTtl,
    CqlType keyType,
    List<Column> clustering,
    List<Column> statics,
    List<Column> regulars) {
  /** 2015-09-22 UTC in seconds, which a header stores its minimum deletion time relative to. */
  public static final int DELETION_TIME_EPOCH = 1_442_880_000;

  /** The same instant in microseconds, for the minimum timestamp. */
  public static final long TIMESTAMP_EPOCH = DELETION_TIME_EPOCH * 1_000_000L;
}
