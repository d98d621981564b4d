package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.table.CellSink;
import java.util.List;

/** A sink with a fast path for the commonest row: one INSERT of all columns, none multi-cell. */
public interface PlainRowSink extends CellSink {
  /** The regular columns that an offered row must have, in the order of cells. */
  List<Column> regulars();

  /**
   * Writes a row with its marker in one step, or declines, and then the caller writes it cell by
   * cell. The row must follow the last, and must not be the last of its partition.
   *
   * @param offsets the clustering from index 0, and the regular columns, in the order of cells,
   *     from {@code firstRegular} to the end
   */
  boolean offerRow(
      byte[] bytes,
      int[] offsets,
      int[] lengths,
      int firstRegular,
      long timestamp,
      int ttl,
      long expiry);
}
