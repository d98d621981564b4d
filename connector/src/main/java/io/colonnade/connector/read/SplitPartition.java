package io.colonnade.connector.read;

import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.ScanPlan.Readers;
import io.colonnade.storage.table.Split;
import org.apache.spark.sql.connector.read.InputPartition;
import org.jspecify.annotations.Nullable;

/**
 * A split as one of Spark's tasks.
 *
 * @param readers what opens the split, if it is not the reader factory's
 */
record SplitPartition(Split split, @Nullable Readers<BatchReader> readers)
    implements InputPartition {
  @Override
  public String[] preferredLocations() {
    return split.hosts().toArray(String[]::new);
  }
}
