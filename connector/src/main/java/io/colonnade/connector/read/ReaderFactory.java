package io.colonnade.connector.read;

import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.ScanPlan.Readers;
import io.colonnade.storage.table.TableSnapshot;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Opens splits on executors. */
public final class ReaderFactory implements PartitionReaderFactory {
  private static final long serialVersionUID = 1L;

  private final Readers<BatchReader> readers;
  private final StructType schema;

  /** Lets the driver find out which snapshot an RDD reads. It is not sent to executors. */
  public final transient TableSnapshot snapshot;

  ReaderFactory(Readers<BatchReader> readers, StructType schema, TableSnapshot snapshot) {
    this.readers = readers;
    this.schema = schema;
    this.snapshot = snapshot;
  }

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    SplitPartition task = (SplitPartition) partition;
    return new ColumnarReader(
        Objects.requireNonNullElse(task.readers(), readers), task.split(), schema);
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("Colonnade reads only batches of columns");
  }
}
