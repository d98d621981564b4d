package io.colonnade.connector.read;

import io.colonnade.storage.exec.Query;
import io.colonnade.storage.exec.operator.Aggregation;
import io.colonnade.storage.table.SizeEstimate;
import java.util.Arrays;
import java.util.OptionalLong;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.types.StructType;

/** The size of a scan's output. It errs upwards, since Spark broadcasts what it thinks is small. */
record ScanStatistics(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {
  static ScanStatistics of(Query query, SizeEstimate stored, StructType output) {
    long rows = stored.rows();
    long bytes = stored.bytes();
    Aggregation aggregation = query.aggregation();
    if (aggregation != null
        && aggregation.groups().stream().allMatch(group -> group.field().isPerPartition())) {
      rows = aggregation.groups().isEmpty() ? 1 : stored.partitions();
      bytes = bytes > 0 && stored.rows() > 0 && rows >= 0 ? bytes / stored.rows() * rows : bytes;
    }
    if (rows < 0) {
      return new ScanStatistics(known(bytes), OptionalLong.empty());
    }
    long inRows = rows * (Long.BYTES + output.defaultSize());
    boolean fixed =
        Arrays.stream(output.fields()).allMatch(field -> UnsafeRow.isFixedLength(field.dataType()));
    return new ScanStatistics(
        known(fixed ? inRows : bytes < 0 ? bytes : Math.max(bytes, inRows)), known(rows));
  }

  private static OptionalLong known(long value) {
    return value < 0 ? OptionalLong.empty() : OptionalLong.of(value);
  }
}
