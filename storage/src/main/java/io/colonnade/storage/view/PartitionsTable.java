package io.colonnade.storage.view;

import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.decoder.StoredItem;
import io.colonnade.storage.sstable.decoder.StoredItems;
import io.colonnade.storage.sstable.merge.UnmergedPartitions;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A table's partitions, one a row, including those that hold only tombstones. Replicas would
 * multiply the bytes, tombstones and files, so each of these is the greatest on any one node.
 */
public final class PartitionsTable extends SSTableView {
  public static final String NAME = "partitions";

  /** What one node stores of a partition. */
  private static final class NodeTotals implements Consumer<StoredItem> {
    long bytes;
    long tombstones;
    long files;

    @Override
    public void accept(StoredItem item) {
      tombstones += item.kind().isTombstone() ? 1 : 0;
    }
  }

  public PartitionsTable(Table stored) {
    super(stored, NAME, columns(stored.schema()));
  }

  @Override
  ScanPlan<BatchReader> plan(TableSnapshot pinned, ScanRequest request) {
    return planFromPartitions(
        pinned, request, (partitions, files, rows) -> () -> addNext(partitions, files, rows));
  }

  private static boolean addNext(
      UnmergedPartitions partitions, Function<SSTable, DataFile> files, RowBatcher rows) {
    if (!partitions.next()) {
      return false;
    }
    long liveRows = partitions.countLiveRows();
    Map<String, NodeTotals> nodes = new HashMap<>();
    NodeTotals most = new NodeTotals();
    for (int i = 0; i < partitions.fileCount(); i++) {
      String node = Objects.requireNonNullElse(files.apply(partitions.file(i)).node(), "");
      NodeTotals totals = nodes.computeIfAbsent(node, name -> new NodeTotals());
      StoredItems items = partitions.items(i, totals);
      while (items.advance()) {
        // The totals count the tombstones.
      }
      totals.bytes += items.partitionBytes();
      totals.files++;
      most.bytes = Math.max(most.bytes, totals.bytes);
      most.tombstones = Math.max(most.tombstones, totals.tombstones);
      most.files = Math.max(most.files, totals.files);
    }
    Values row = new Values();
    row.addLong(most.bytes);
    row.addLong(liveRows);
    row.addLong(most.tombstones);
    row.addLong(most.files);
    rows.startPartition(partitions.key(), partitions.keyLength());
    rows.add(row, null);
    return true;
  }

  private static List<Column> columns(TableSchema stored) {
    List<Column> columns = new ArrayList<>(stored.partitionKey());
    for (String name : List.of("bytes", "rows", "tombstones", "files")) {
      addColumn(columns, "partition_", name, ScalarType.BIGINT);
    }
    return columns;
  }
}
