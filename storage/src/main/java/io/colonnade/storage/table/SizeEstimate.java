package io.colonnade.storage.table;

/**
 * Estimated sizes. A back end gives {@link #UNKNOWN} rather than a guess that may be far too low.
 */
public record SizeEstimate(long bytes, long rows, long partitions) {
  public static final long UNKNOWN = -1;
}
