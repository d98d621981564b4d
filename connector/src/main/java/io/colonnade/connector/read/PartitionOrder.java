package io.colonnade.connector.read;

import io.colonnade.storage.exec.StoredOrder;
import io.colonnade.storage.exec.operator.Limit.SortKey;
import io.colonnade.storage.table.Field;
import java.util.List;
import org.apache.spark.sql.connector.read.Scan;
import org.jspecify.annotations.Nullable;

/**
 * How a scan orders the rows of each key. Spark's own interface cannot say this unless the keys are
 * sorted too, which they are not on a cluster or among very many small partitions.
 */
public enum PartitionOrder {
  ASCENDING,
  DESCENDING,
  /** A key's rows may be apart, or in any order. */
  UNKNOWN;

  /**
   * Whether all rows with one value of {@code key} are adjacent in one task, and sorted by {@code
   * column}. The answer does not hold under a runtime filter, for which the scan is planned again.
   */
  public static PartitionOrder of(Scan any, String key, String column) {
    if (!(any instanceof ColonnadeScan scan)
        || scan.isAggregated()
        || scan.query().limit() != null
        || !scan.plan().scan().guarantees().wholePartitions()) {
      return UNKNOWN;
    }
    Field group = field(scan, key);
    Field sorted = field(scan, column);
    if (group == null || sorted == null) {
      return UNKNOWN;
    }
    int direction =
        StoredOrder.direction(
            scan.table().schema(), List.of(group), List.of(new SortKey(sorted, false, true)));
    return direction == 0 ? UNKNOWN : direction > 0 ? ASCENDING : DESCENDING;
  }

  private static @Nullable Field field(ColonnadeScan scan, String name) {
    return scan.query().fields().stream()
        .filter(field -> field.name().equals(name) && !scan.table().maskedColumns().contains(name))
        .findFirst()
        .orElse(null);
  }
}
