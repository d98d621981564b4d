package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to read. Keys and slices are enforced exactly; the rest after them are hints, which a back
 * end may use to read less. The rows of a partition always come in clustering order.
 *
 * @param keys the distinct partitions to read, each as the values of its key columns; null for all
 * @param slices sorted, disjoint and not empty. A partition with only static values gives its one
 *     row only under {@link Slice#ALL}
 * @param now the instant at which TTLs are judged
 * @param ends the rows of each partition that the caller needs
 * @param rowsPerSplit the caller will stop after about this many rows; {@link #UNLIMITED} if not
 * @param matches the caller will drop rows that fail these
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

  /** Only the first and the last so many live rows, within the slices, of each partition. */
  public record Ends(int first, int last) implements Serializable {
    public static final Ends ALL_ROWS = new Ends(UNLIMITED, 0);
  }

  /** An indexed column equals a serialized value. */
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
