package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to read. A back end must enforce the keys and slices exactly. The last three components are
 * hints that it may use to read less. The rows of a partition always come in clustering order.
 *
 * @param keys the distinct partitions to read, each given by the values of its key columns, or null
 *     for all
 * @param slices sorted, disjoint and not empty. A partition that has only static values gives its
 *     one row only under {@link Slice#ALL}
 * @param now the instant at which TTLs are evaluated
 * @param ends how many rows at the start and the end of each partition the caller needs
 * @param rowsPerSplit the caller will stop after about this many rows, or {@link #UNLIMITED}
 * @param matches equalities that an index may answer. The caller drops the rows that fail them
 */
public record ScanRequest(
    List<Field> fields,
    @Nullable List<Values> keys,
    List<Slice> slices,
    Instant now,
    Splitting splitting,
    Ends ends,
    int rowsPerSplit,
    List<Match> matches) {
  public static final int UNLIMITED = Integer.MAX_VALUE;

  /**
   * How many of the first and of the last live rows of each partition, within the slices, are
   * needed.
   */
  public record Ends(int first, int last) implements Serializable {
    public static final Ends ALL_ROWS = new Ends(UNLIMITED, 0);
  }

  /** The condition that an indexed column equals a serialized value. */
  public record Match(Column column, byte[] value) implements Serializable {}

  /** A request with no hints. */
  public ScanRequest(
      List<Field> fields,
      @Nullable List<Values> keys,
      List<Slice> slices,
      Instant now,
      Splitting splitting) {
    this(fields, keys, slices, now, splitting, Ends.ALL_ROWS, UNLIMITED, List.of());
  }

  /** A request for every row and no fields, as a read of raw cells or a count needs. */
  public static ScanRequest allRows(Instant now, Splitting splitting) {
    return new ScanRequest(List.of(), null, Slice.ALL, now, splitting);
  }
}
