package io.colonnade.storage.sstable.writer;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.ByteOutput;
import io.colonnade.storage.sstable.RowFlags;
import java.util.List;

/** Encodes the clustering of rows and of the bounds between them. */
final class ClusteringEncoder {
  /** The kind of a row's clustering, beside those of markers in {@link RowFlags}. */
  static final int ROW = 4;

  /** The values that share one header. */
  static final int BLOCK = 32;

  private final Column[] columns;
  private final int[] fixedLengths;

  ClusteringEncoder(List<Column> clustering) {
    columns = clustering.toArray(Column[]::new);
    fixedLengths = RowEncoder.fixedLengths(clustering);
  }

  /** The kind, for a bound its uint16 count of values, then the values. */
  void putPrefix(ByteOutput out, int kind, Values values) {
    out.putByte(kind);
    if (kind != ROW) {
      out.putByte(values.size() >> 8);
      out.putByte(values.size());
    }
    putValues(out, values);
  }

  /** For each 32 values a vint with two bits a value (1 empty, 2 null), then the other values. */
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
