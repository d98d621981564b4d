package io.colonnade.storage.sstable.writer;

import static io.colonnade.storage.table.CellSink.NEVER;

import com.clearspring.analytics.hash.MurmurHash;
import com.clearspring.analytics.stream.cardinality.HyperLogLogPlus;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.ByteOutput;
import io.colonnade.storage.sstable.Statistics;
import io.colonnade.storage.table.Cell;

/**
 * Collects what a server relies on to skip a file or to drop it whole: the bounds of its
 * timestamps, expiry times and clustering. Every marker, cell and deletion must be reported here.
 */
final class StatisticsCollector {
  private static final int MAX_RECORDED_PREFIX_BYTES = 128;

  private final ClusteringOrder order;
  private final Histogram partitionSizes = new Histogram(150);
  private final Histogram cellCounts = new Histogram(114);
  private final DropTimes dropTimes = new DropTimes();
  private final HyperLogLogPlus keys = SSTableWriter.newKeySketch();
  private final Values lowest = new Values();
  private final Values highest = new Values();
  private boolean hasLowest;
  private boolean hasHighest;
  private long minTimestamp = Long.MAX_VALUE;
  private long maxTimestamp = Long.MIN_VALUE;
  private long minExpiry = NEVER;
  private long maxExpiry = Long.MIN_VALUE;
  private int minTtl = Integer.MAX_VALUE;
  private int maxTtl;
  private long partitions;
  private long rows;
  private long columns;
  private long partitionCells;

  StatisticsCollector(ClusteringOrder order) {
    this.order = order;
  }

  void addMarker(long timestamp, int ttl, long expiry) {
    minTtl = Math.min(minTtl, ttl);
    maxTtl = Math.max(maxTtl, ttl);
    addDeletion(timestamp, expiry);
  }

  void addCell(Cell cell) {
    partitionCells++;
    addMarker(cell.timestamp, cell.ttl, cell.expiry);
  }

  void addDeletion(long timestamp, long expiry) {
    minTimestamp = Math.min(minTimestamp, timestamp);
    maxTimestamp = Math.max(maxTimestamp, timestamp);
    minExpiry = Math.min(minExpiry, expiry);
    maxExpiry = Math.max(maxExpiry, expiry);
    if (expiry != NEVER) {
      dropTimes.add(expiry, 1);
    }
  }

  /** A row whose marker and cells all have one timestamp and TTL. */
  void addPlainRow(int cells, long timestamp, int ttl, long expiry) {
    addMarker(timestamp, ttl, expiry);
    addRow(cells);
    partitionCells += cells;
    if (expiry != NEVER) {
      dropTimes.add(expiry, cells);
    }
  }

  void addRow(int columnCount) {
    rows++;
    columns += columnCount;
  }

  /** Notes the first row or range bound of a partition. */
  void addFirst(Values prefix) {
    if (!hasLowest
        || order.compare(prefix, ClusteringOrder.BEFORE, lowest, ClusteringOrder.BEFORE) < 0) {
      lowest.set(prefix);
      hasLowest = true;
    }
  }

  /** Notes the last row or range bound of a partition. */
  void addLast(Values prefix) {
    if (!hasHighest
        || order.compare(prefix, ClusteringOrder.AFTER, highest, ClusteringOrder.AFTER) > 0) {
      highest.set(prefix);
      hasHighest = true;
    }
  }

  void addPartition(ByteOutput key, long size) {
    partitions++;
    keys.offerHashed(MurmurHash.hash64(key.bytes(), key.size(), 0));
    partitionSizes.add(size);
    cellCounts.add(partitionCells);
    partitionCells = 0;
  }

  Slice coveredClustering() {
    return new Slice(new Position(lowest, false), new Position(highest, true));
  }

  Statistics summarize(boolean hasPartitionDeletions) {
    Slice bounds =
        new Slice(new Position(shortened(lowest), false), new Position(shortened(highest), true));
    return new Statistics(
        partitions,
        rows,
        minTimestamp,
        maxTimestamp,
        Slice.ALL.contains(bounds) ? null : bounds,
        hasPartitionDeletions,
        minExpiry == NEVER);
  }

  /**
   * The leading values of a clustering that are short and not null. Shortening a bound only widens
   * it.
   */
  static Values shortened(Values prefix) {
    Values kept = new Values();
    for (int i = 0;
        i < prefix.size()
            && !prefix.isNull(i)
            && kept.byteSize() + prefix.length(i) <= MAX_RECORDED_PREFIX_BYTES;
        i++) {
      kept.add(prefix.bytes(), prefix.offset(i), prefix.length(i));
    }
    return kept;
  }

  long partitions() {
    return partitions;
  }

  HyperLogLogPlus keys() {
    return keys;
  }

  /** The third part of Statistics.db. */
  byte[] serialize(SSTableFormat format, double compressionRatio, boolean trimmed) {
    ByteOutput out = new ByteOutput();
    partitionSizes.writeTo(out, trimmed);
    cellCounts.writeTo(out, trimmed);
    putNoCommitLogPosition(out);
    out.putLong(minTimestamp);
    out.putLong(maxTimestamp);
    out.putInt((int) Math.min(minExpiry, Integer.MAX_VALUE));
    out.putInt((int) Math.min(maxExpiry, Integer.MAX_VALUE));
    out.putInt(Math.min(minTtl, maxTtl));
    out.putInt(maxTtl);
    out.putDouble(compressionRatio);
    dropTimes.writeTo(out);
    out.putInt(0); // level
    out.putLong(0); // never repaired
    putBound(out, lowest);
    putBound(out, highest);
    out.putByte(0); // no counter shards
    out.putLong(columns);
    out.putLong(rows);
    putNoCommitLogPosition(out);
    out.putInt(0); // commit-log intervals
    if (format == SSTableFormat.NB) {
      out.putByte(0); // no pending repair
      out.putByte(0); // not transient
    }
    out.putByte(0); // no host
    return out.toArray();
  }

  private static void putNoCommitLogPosition(ByteOutput out) {
    out.putLong(-1);
    out.putInt(0);
  }

  /** A bound ends before its first null, which only widens it. */
  private static void putBound(ByteOutput out, Values bound) {
    int count = 0;
    while (count < bound.size() && !bound.isNull(count)) {
      count++;
    }
    out.putInt(count);
    for (int i = 0; i < count; i++) {
      out.putWithShortLength(bound.bytes(), bound.offset(i), bound.length(i));
    }
  }
}
