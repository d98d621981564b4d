package io.colonnade.storage.backend.cluster.metadata;

import com.datastax.oss.driver.api.core.cql.Row;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.ClusterSettings;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.SizeEstimate;
import java.util.List;

/**
 * A table's size in bytes, as the user declares it or the cluster estimates it.
 *
 * @param bytes zero if nothing is known
 * @param partitions likewise
 */
public record TableSize(long bytes, long partitions, boolean declared) {
  /** An estimate may be minutes old and leaves out memtables, so a smaller one is not trusted. */
  private static final long MIN_TRUSTED_BYTES = 1L << 30;

  static TableSize of(Connection connection, TableSchema schema, Partitioner partitioner) {
    ClusterSettings settings = connection.settings();
    if (settings.isSet(ClusterSetting.TABLE_SIZE)) {
      return new TableSize(settings.number(ClusterSetting.TABLE_SIZE, 0, Long.MAX_VALUE), 0, true);
    }
    List<Row> ranges =
        connection.queryIfAllowed(
            "estimate the size of " + schema.qualifiedName(),
            "SELECT range_start, range_end, partitions_count, mean_partition_size"
                + " FROM system.size_estimates WHERE keyspace_name = ? AND table_name = ?",
            schema.keyspace(),
            schema.name());
    return scale(
        ranges == null || partitioner == Partitioner.BYTE_ORDERED ? List.of() : ranges,
        partitioner);
  }

  /** The size to report to Spark, which will broadcast a table that it believes to be small. */
  public SizeEstimate reported() {
    long trusted = declared || bytes >= MIN_TRUSTED_BYTES ? bytes : SizeEstimate.UNKNOWN;
    return new SizeEstimate(trusted, SizeEstimate.UNKNOWN, SizeEstimate.UNKNOWN);
  }

  /** The estimate however small it is, for a choice that costs only time if it is wrong. */
  public SizeEstimate likely() {
    return new SizeEstimate(
        bytes > 0 ? bytes : SizeEstimate.UNKNOWN,
        SizeEstimate.UNKNOWN,
        partitions > 0 ? partitions : SizeEstimate.UNKNOWN);
  }

  /** A node estimates only its own ranges, so its figures are scaled to the ring. */
  private static TableSize scale(List<Row> ranges, Partitioner partitioner) {
    double ringWidth = partitioner == Partitioner.MURMUR3 ? 0x1p64 : 0x1p127;
    double bytes = 0;
    double partitions = 0;
    double covered = 0;
    for (Row range : ranges) {
      double width =
          Double.parseDouble(range.getString(1)) - Double.parseDouble(range.getString(0));
      covered += width > 0 ? width : width + ringWidth;
      bytes += (double) range.getLong(2) * (double) range.getLong(3);
      partitions += (double) range.getLong(2);
    }
    double factor = covered == 0 ? 0 : ringWidth / covered;
    return new TableSize((long) (bytes * factor), (long) (partitions * factor), false);
  }
}
