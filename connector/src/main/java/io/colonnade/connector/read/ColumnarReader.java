package io.colonnade.connector.read;

import io.colonnade.connector.metrics.Metrics;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Counters.Kind;
import io.colonnade.storage.table.ScanPlan.Readers;
import io.colonnade.storage.table.Split;
import java.util.Arrays;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Hands a split's batches to Spark without copying values. A key that the batch holds once for a
 * run of rows is reached through an index for each row.
 */
final class ColumnarReader implements PartitionReader<ColumnarBatch> {
  static final Kind[] COUNTED = {
    Kind.FILES_READ, Kind.PARTITIONS_READ, Kind.BYTES_READ, Kind.REQUESTS, Kind.RETRIES
  };

  private final Counters counters = new Counters();
  private final BatchReader batches;
  private final StructField[] fields;
  private final ColumnVector[] columns;
  private ColumnarBatch current;
  private int[] runOfRow = new int[0];

  ColumnarReader(Readers<BatchReader> readers, Split split, StructType schema) {
    fields = schema.fields();
    columns = new ColumnVector[fields.length];
    current = new ColumnarBatch(new ColumnVector[0]);
    batches = readers.open(split, counters);
  }

  @Override
  public boolean next() {
    Batch batch = batches.next();
    if (batch == null) {
      return false;
    }
    boolean mapped = false;
    for (int i = 0; i < columns.length; i++) {
      if (batch.isPerRun(i) && !mapped) {
        mapRowsToRuns(batch);
        mapped = true;
      }
      columns[i] =
          VectorColumn.of(
              fields[i].dataType(), batch.vector(i), batch.isPerRun(i) ? runOfRow : null);
    }
    current = new ColumnarBatch(columns, batch.rows());
    return true;
  }

  @Override
  public ColumnarBatch get() {
    return current;
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return Metrics.current(counters, COUNTED);
  }

  @Override
  public void close() {
    batches.close();
  }

  private void mapRowsToRuns(Batch batch) {
    if (runOfRow.length <= batch.rows()) {
      runOfRow = new int[Math.max(batch.rows() + 1, 2 * runOfRow.length)];
    }
    for (int run = 0; run < batch.runs(); run++) {
      Arrays.fill(runOfRow, batch.runStart(run), batch.runEnd(run), run);
    }
    runOfRow[batch.rows()] = VectorColumn.END;
  }
}
