package io.colonnade.jobs.series;

import java.io.Serializable;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.math.Ordering;

/** Cuts input that is grouped by key into pieces, each of one series. */
abstract class SeriesReader {
  private static final int PIECE = 4096;

  /** The positions of the key, time and value in the input, and the types that can vary. */
  record Columns(int[] ordinals, DataType keyType, DataType valueType) implements Serializable {}

  final long[] times = new long[PIECE];
  final double[] values = new double[PIECE];
  final int keyColumn;
  final int timeColumn;
  final int valueColumn;
  final DataType valueType;
  private final DataType keyType;
  private final Ordering<Object> keyOrder;

  /** The key and the length of the current piece. */
  @Nullable Object key;

  int count;

  /** Whether the piece before had another key. */
  boolean startsSeries;

  SeriesReader(Columns columns) {
    keyColumn = columns.ordinals[0];
    timeColumn = columns.ordinals[1];
    valueColumn = columns.ordinals[2];
    keyType = columns.keyType;
    valueType = columns.valueType;
    keyOrder = TypeUtils.getInterpretedOrdering(keyType);
  }

  /** Reads the next piece, unless the input has ended. */
  abstract boolean next();

  final void startPiece(InternalRow first) {
    startsSeries = key == null || !hasKey(first);
    if (startsSeries) {
      key = InternalRow.copyValue(first.get(keyColumn, keyType));
    }
  }

  final boolean hasKey(InternalRow row) {
    return keyOrder.compare(key, row.get(keyColumn, keyType)) == 0;
  }

  final double value(InternalRow row) {
    Object value = row.get(valueColumn, valueType);
    return value instanceof Decimal decimal ? decimal.toDouble() : ((Number) value).doubleValue();
  }

  static final class OfRows extends SeriesReader {
    private final Iterator<InternalRow> rows;

    /** The first row that no piece has taken. */
    private @Nullable InternalRow ahead;

    OfRows(Columns columns, Iterator<InternalRow> rows) {
      super(columns);
      this.rows = rows;
      ahead = rows.hasNext() ? rows.next() : null;
    }

    @Override
    boolean next() {
      InternalRow row = ahead;
      if (row == null) {
        return false;
      }
      startPiece(row);
      count = 0;
      do {
        times[count] = row.getLong(timeColumn);
        values[count++] = value(row);
        row = rows.hasNext() ? rows.next() : null;
      } while (row != null && count < PIECE && hasKey(row));
      ahead = row;
      return true;
    }
  }

  static final class OfBatches extends SeriesReader {
    private final Iterator<ColumnarBatch> batches;
    private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);
    private int from;

    OfBatches(Columns columns, Iterator<ColumnarBatch> batches) {
      super(columns);
      this.batches = batches;
    }

    @Override
    boolean next() {
      while (from == batch.numRows()) {
        if (!batches.hasNext()) {
          return false;
        }
        batch = batches.next();
        from = 0;
      }
      startPiece(batch.getRow(from));
      count = rowsOfKey(Math.min(PIECE, batch.numRows() - from));
      copy(from, count);
      from += count;
      return true;
    }

    /** A key's rows are adjacent, so steps that double and then halve find their end. */
    private int rowsOfKey(int most) {
      int known = 1;
      int step = 1;
      for (; reaches(known + step, most); step *= 2) {
        known += step;
      }
      for (step /= 2; step > 0; step /= 2) {
        known += reaches(known + step, most) ? step : 0;
      }
      return known;
    }

    private boolean reaches(int rows, int most) {
      return rows <= most && hasKey(batch.getRow(from + rows - 1));
    }

    private void copy(int first, int rows) {
      ColumnVector time = batch.column(timeColumn);
      for (int i = 0; i < rows; i++) {
        times[i] = time.getLong(first + i);
      }
      ColumnVector value = batch.column(valueColumn);
      boolean ints = valueType.equals(DataTypes.IntegerType);
      boolean doubles = valueType.equals(DataTypes.DoubleType);
      for (int i = 0; i < rows; i++) {
        int row = first + i;
        values[i] =
            ints ? value.getInt(row) : doubles ? value.getDouble(row) : value(batch.getRow(row));
      }
    }
  }
}
