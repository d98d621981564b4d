package io.colonnade.storage.copy;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Split;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Reads the live collection elements of a copy's target, in step with the source's rows. */
final class TargetCollections implements CellSink, AutoCloseable {
  /** The clustering is null for the static row. */
  private record Row(
      PartitionKey key, @Nullable Values clustering, Map<String, List<Cell>> columns) {}

  private final ScanPlan.Readers<CellReader> readers;
  private final List<Split> splits;
  private final int buckets;
  private final ClusteringOrder order;
  private final long now = Instant.now().getEpochSecond();
  private final Queue<Row> ahead = new ArrayDeque<>();
  private int bucket = -1;
  private @Nullable CellReader reader;

  /** The row that is being read from the target. */
  private Row row = new Row(Partitioner.MURMUR3.key(new byte[0]), null, Map.of());

  /** There is at most one split for each bucket. */
  TargetCollections(
      TableSchema schema, ScanPlan.Readers<CellReader> readers, List<Split> splits, int buckets) {
    this.readers = readers;
    this.splits = splits;
    this.buckets = buckets;
    order = new ClusteringOrder(schema.clustering());
  }

  /**
   * Returns a row's elements by column. Rows must be requested in token and clustering order, with
   * the static row first.
   */
  Map<String, List<Cell>> of(PartitionKey key, @Nullable Values clustering) {
    open(TokenRange.bucketOf(key.token(), buckets));
    while (true) {
      Row next = ahead.peek();
      if (next == null) {
        if (reader == null || !reader.advance(this)) {
          close();
          return Map.of();
        }
        continue;
      }
      int comparison = compare(next, key, clustering);
      if (comparison > 0) {
        return Map.of();
      }
      ahead.remove();
      if (comparison == 0) {
        return next.columns;
      }
    }
  }

  private void open(int wanted) {
    if (wanted != bucket) {
      close();
      ahead.clear();
      bucket = wanted;
      reader =
          splits.stream()
              .filter(split -> buckets == 1 || split.bucket() == wanted)
              .findFirst()
              .map(split -> readers.open(split, new Counters()))
              .orElse(null);
    }
  }

  private int compare(Row first, PartitionKey key, @Nullable Values clustering) {
    int comparison = Partitioner.MURMUR3.compare(first.key, key);
    if (comparison != 0) {
      return comparison;
    }
    return first.clustering == null || clustering == null
        ? Boolean.compare(first.clustering != null, clustering != null)
        : order.compareRows(first.clustering, clustering);
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
      reader = null;
    }
  }

  @Override
  public void startPartition(byte[] key, int keyLength, long deletionTimestamp, long deletedAt) {
    row = new Row(Partitioner.MURMUR3.key(Arrays.copyOf(key, keyLength)), null, Map.of());
  }

  @Override
  public void startStaticRow() {
    row = new Row(row.key, null, new HashMap<>());
  }

  @Override
  public void startRow(
      Values values, long timestamp, int ttl, long expiry, long deletionTimestamp, long deletedAt) {
    row = new Row(row.key, values.copy(), new HashMap<>());
  }

  @Override
  public void cell(Column column, Cell cell) {
    if (column.type().isMultiCell() && cell.isLive(now)) {
      row.columns.computeIfAbsent(column.name(), name -> new ArrayList<>()).add(cell.copy());
    }
  }

  @Override
  public void endRow() {
    ahead.add(row);
  }

  // Deletions need no handling, because a back end leaves out whatever they hide.

  @Override
  public void rangeDeletion(Values prefix, boolean after, long timestamp, long deletedAt) {}

  @Override
  public void columnDeletion(Column column, long timestamp, long deletedAt) {}

  @Override
  public void endPartition() {}
}
