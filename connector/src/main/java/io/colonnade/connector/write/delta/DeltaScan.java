package io.colonnade.connector.write.delta;

import io.colonnade.connector.read.ColonnadeScan;
import java.util.List;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;

/**
 * The scan of a statement's target: some columns, then the {@link StoredRow}. It takes no runtime
 * filters, since Spark 4.2 would compute one by reading the table a second time.
 *
 * @param parts for each field of the stored row, its place among the columns of {@code scan}
 */
record DeltaScan(ColonnadeScan scan, StoredRow row, StructType columns, List<Integer> parts)
    implements Batch, SupportsReportStatistics {
  @Override
  public StructType readSchema() {
    return columns.add(StoredRow.NAME, row.dataType());
  }

  @Override
  public String description() {
    return scan.description();
  }

  @Override
  public Statistics estimateStatistics() {
    return scan.estimateStatistics();
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return scan.planInputPartitions();
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new DeltaReaders(
        scan.createReaderFactory(), columns.fields().length, row.dataType(), parts);
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return scan.supportedCustomMetrics();
  }

  @Override
  public String toString() {
    return description();
  }
}
