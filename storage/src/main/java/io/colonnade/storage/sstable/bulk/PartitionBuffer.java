package io.colonnade.storage.sstable.bulk;

import static java.util.Objects.requireNonNull;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Buffers whole partitions of raw cells, and replays them in Murmur3 token order. It serves sources
 * that have another order, such as a cluster with another partitioner.
 */
public final class PartitionBuffer implements CellSink {
  /** The approximate memory of one recorded call. */
  private static final int CALL_BYTES = 160;

  private record Recording(PartitionKey key, List<Consumer<CellSink>> calls) {}

  private final List<Recording> complete = new ArrayList<>();
  private @Nullable Recording open;
  private long bytesUsed;

  public long bytesUsed() {
    return bytesUsed;
  }

  /**
   * Replays and removes the complete partitions, in token order. A key may occur more than once.
   */
  public void drainCompleteTo(CellSink sink) {
    complete.sort(Comparator.comparing(Recording::key, Partitioner.MURMUR3));
    complete.forEach(partition -> partition.calls().forEach(call -> call.accept(sink)));
    complete.clear();
    bytesUsed = 0;
  }

  /**
   * Replays and removes the start of the open partition. The caller then gives the sink the rest.
   */
  public void drainOpenTo(CellSink sink) {
    requireNonNull(open).calls().forEach(call -> call.accept(sink));
    open = null;
  }

  @Override
  public void startPartition(byte[] key, int keyLength, long deletionTimestamp, long deletedAt) {
    byte[] copy = Arrays.copyOf(key, keyLength);
    open = new Recording(Partitioner.MURMUR3.key(copy), new ArrayList<>());
    keep(keyLength, sink -> sink.startPartition(copy, keyLength, deletionTimestamp, deletedAt));
  }

  @Override
  public void rangeDeletion(Values prefix, boolean after, long timestamp, long deletedAt) {
    Values copy = prefix.copy();
    keep(copy.bytes().length, sink -> sink.rangeDeletion(copy, after, timestamp, deletedAt));
  }

  @Override
  public void startStaticRow() {
    keep(0, CellSink::startStaticRow);
  }

  @Override
  public void startRow(
      Values clustering,
      long timestamp,
      int ttl,
      long expiry,
      long deletionTimestamp,
      long deletedAt) {
    Values copy = clustering.copy();
    keep(
        copy.bytes().length,
        sink -> sink.startRow(copy, timestamp, ttl, expiry, deletionTimestamp, deletedAt));
  }

  @Override
  public void columnDeletion(Column column, long timestamp, long deletedAt) {
    keep(0, sink -> sink.columnDeletion(column, timestamp, deletedAt));
  }

  @Override
  public void cell(Column column, Cell cell) {
    Cell copy = cell.copy();
    keep(copy.bytes.length, sink -> sink.cell(column, copy));
  }

  @Override
  public void endRow() {
    keep(0, CellSink::endRow);
  }

  @Override
  public void endPartition() {
    keep(0, CellSink::endPartition);
    complete.add(requireNonNull(open));
    open = null;
  }

  private void keep(int bytes, Consumer<CellSink> call) {
    requireNonNull(open).calls().add(call);
    bytesUsed += bytes + CALL_BYTES;
  }
}
