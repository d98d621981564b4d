package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.vector.CollectionVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.sstable.decoder.ColumnOffsets;
import io.colonnade.storage.sstable.decoder.PlainRows;
import java.util.Arrays;

/** Copies one column of the rows that a {@link PlainMerger} picked into a vector. */
final class ColumnCopier {
  private byte[][] bytes = new byte[0][];
  private int[][] offsets = new int[0][];

  /** Copies single-cell values, and returns about how many bytes they took. Numbers count as 0. */
  long copyValues(PlainMerger picked, int column, int rows, Vector vector) {
    if (vector instanceof NumberVector numbers && allHaveWidth(picked, column, numbers)) {
      numbers.reserve(rows);
      if (picked.blockCount() == 1) {
        copyNumbers(picked.block(0), column, picked.pickedRows()[0], rows, numbers);
      } else {
        gatherNumbers(picked, column, rows, numbers);
      }
      numbers.adoptSerialized(rows);
      return 0;
    }
    long copied = 0;
    for (int i = 0; i < rows; i++) {
      PlainRows block = picked.blockOf(i);
      ColumnOffsets values = block.column(column);
      int row = picked.rowOf(i);
      vector.append(block.bytes(), values.offsets[row], values.lengths[row]);
      copied += values.lengths[row];
    }
    return copied;
  }

  /** Copies collections, and returns about how many bytes they took. */
  long copyCollections(
      PlainMerger picked, int column, int rows, CqlType type, CollectionVector vector) {
    long copied = 0;
    for (int i = 0; i < rows; i++) {
      PlainRows block = picked.blockOf(i);
      ColumnOffsets values = block.column(column);
      int row = picked.rowOf(i);
      if (values.lengths[row] != ColumnOffsets.ABSENT) {
        values.elements.appendRow(row, block.bytes(), type, vector);
        copied += values.lengths[row];
      }
      vector.endEntry();
    }
    return copied;
  }

  void copyTimestamps(PlainMerger picked, int column, int rows, NumberVector vector) {
    for (int i = 0; i < rows; i++) {
      ColumnOffsets values = picked.blockOf(i).column(column);
      int row = picked.rowOf(i);
      if (values.lengths[row] == ColumnOffsets.ABSENT) {
        vector.appendNull();
      } else {
        vector.appendLong(values.timestamps[row]);
      }
    }
  }

  private static boolean allHaveWidth(PlainMerger picked, int column, NumberVector vector) {
    int width = vector.type().width();
    for (int i = 0; i < picked.blockCount(); i++) {
      if (picked.block(i).column(column).width != width) {
        return false;
      }
    }
    return true;
  }

  private static void copyNumbers(
      PlainRows block, int column, int from, int rows, NumberVector vector) {
    byte[] source = block.bytes();
    int[] at = block.column(column).offsets;
    long[] values = vector.values();
    int to = vector.size();
    int shift = shiftOf(vector);
    for (int i = 0; i < rows; i++) {
      values[to + i] = BigEndian.getLong(source, at[from + i]) >> shift;
    }
  }

  private void gatherNumbers(PlainMerger picked, int column, int rows, NumberVector vector) {
    if (bytes.length < picked.blockCount()) {
      bytes = Arrays.copyOf(bytes, picked.blockCount());
      offsets = Arrays.copyOf(offsets, picked.blockCount());
    }
    for (int i = 0; i < picked.blockCount(); i++) {
      bytes[i] = picked.block(i).bytes();
      offsets[i] = picked.block(i).column(column).offsets;
    }
    int[] blocks = picked.pickedBlocks();
    int[] blockRows = picked.pickedRows();
    long[] values = vector.values();
    int to = vector.size();
    int shift = shiftOf(vector);
    for (int i = 0; i < rows; i++) {
      int block = blocks[i];
      values[to + i] = BigEndian.getLong(bytes[block], offsets[block][blockRows[i]]) >> shift;
    }
  }

  /**
   * A number of any width is read as a long and shifted down. The data window is padded to allow
   * that.
   */
  private static int shiftOf(NumberVector vector) {
    return Long.SIZE - Byte.SIZE * vector.type().width();
  }
}
