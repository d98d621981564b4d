package io.colonnade.connector.write.delta;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Shows a scan's batches as their first columns and a {@link StoredRow}, without copying values.
 *
 * @param parts for each field of the struct, its place in a batch or {@link #NOT_READ}
 */
record DeltaReaders(
    PartitionReaderFactory readers, int columns, StructType struct, List<Integer> parts)
    implements PartitionReaderFactory {
  static final int NOT_READ = -1;

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("Colonnade reads only batches of columns");
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    PartitionReader<ColumnarBatch> reader = readers.createColumnarReader(partition);
    ConstantColumnVector nulls = new ConstantColumnVector(0, DataTypes.NullType);
    nulls.setNull();
    ColumnVector[] children = new ColumnVector[parts.size()];
    ColumnVector storedRows =
        new ConstantColumnVector(0, struct) {
          @Override
          public ColumnVector getChild(int ordinal) {
            return children[ordinal];
          }
        };
    return new PartitionReader<>() {
      @Override
      public boolean next() throws IOException {
        return reader.next();
      }

      @Override
      public ColumnarBatch get() {
        ColumnarBatch batch = reader.get();
        Arrays.setAll(children, i -> parts.get(i) == NOT_READ ? nulls : batch.column(parts.get(i)));
        ColumnVector[] shown = new ColumnVector[columns + 1];
        Arrays.setAll(shown, i -> i < columns ? batch.column(i) : storedRows);
        return new ColumnarBatch(shown, batch.numRows());
      }

      @Override
      public CustomTaskMetric[] currentMetricsValues() {
        return reader.currentMetricsValues();
      }

      @Override
      public void close() throws IOException {
        reader.close();
      }
    };
  }
}
