package io.colonnade.storage.sstable.writer;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.ByteOutput;
import io.colonnade.storage.sstable.RowFlags;
import java.util.List;

/** Encodes the clustering of rows and of the bounds between them. */
final class ClusteringEncoder {
  /** The kind of a row's clustering. The kinds of range markers are in {@link RowFlags}. */
  static final int ROW = 4;

  /** How many values share one header. */
  static final int BLOCK = 32;

  private final Column[] columns;
  private final int[] fixedLengths;

  ClusteringEncoder(List<Column> clustering) {
    columns = clustering.toArray(Column[]::new);
    fixedLengths = RowEncoder.fixedLengths(clustering);
  }

  /** Writes the kind, then a uint16 count of values if it is a bound, then the values. */
  void putPrefix(ByteOutput out, int kind, Values values) {
    out.putByte(kind);
    if (kind != ROW) {
      out.putByte(values.size() >> 8);
      out.putByte(values.size());
    }
    putValues(out, values);
  }

  /**
   * Writes each block of 32 values as a vint with two bits for each (1 for empty, 2 for null), then
   * the remaining values.
   */
  void putValues(ByteOutput out, Values values) {
    for (int start = 0; start < values.size(); start += BLOCK) {
      int end = Math.min(values.size(), start + BLOCK);
      long absent = 0;
      for (int i = start; i < end; i++) {
        if (values.length(i) <= 0) {
          absent |= (values.isNull(i) ? 2L : 1L) << (2 * (i - start));
        }
      }
      out.putVarInt(absent);
      for (int i = start; i < end; i++) {
        if (values.length(i) > 0) {
          RowEncoder.putValue(
              out, columns[i], fixedLengths[i], values.bytes(), values.offset(i), values.length(i));
        }
      }
    }
  }
}
