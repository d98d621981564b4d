package io.colonnade.storage.scan;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.merge.MergeSource;
import io.colonnade.storage.merge.MergingBatchReader;
import io.colonnade.storage.merge.MergingCellReader;
import io.colonnade.storage.ring.PartitionKey;
import io.colonnade.storage.ring.Partitioner;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Split;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's SSTables, read as one. The files may overlap in any way and come in any order. */
public final class FileScan {
  private final TableSchema schema;
  private final List<Components> components;
  private @Nullable List<SSTable> opened;

  public FileScan(TableSchema schema, List<? extends Components> files) {
    this.schema = schema;
    this.components = List.copyOf(files);
  }

  TableSchema schema() {
    return schema;
  }

  /** Upper bounds: what overlapping files share is counted in each. */
  public SizeEstimate size() {
    return SplitPlanner.sizeOf(files(), schema);
  }

  public ScanPlan<BatchReader> plan(ScanRequest request) {
    if (request.fields().contains(new Field.Token())) {
      partitioner().requireShownTokens(schema.qualifiedName());
    }
    SplitPlanner planner = new SplitPlanner(schema, partitioner(), files(), request);
    return planner.plan(
        new BatchReaders(
            schema,
            List.copyOf(request.fields()),
            request.now().getEpochSecond(),
            request.ends(),
            request.rowsPerSplit(),
            planner.ordersKeys()));
  }

  public ScanPlan<CellReader> planCells(ScanRequest request) {
    SplitPlanner planner = new SplitPlanner(schema, partitioner(), files(), request);
    return planner.plan(new CellReaders(schema, planner.ordersKeys()));
  }

  private Partitioner partitioner() {
    return files().isEmpty() ? Partitioner.MURMUR3 : files().get(0).partitioner();
  }

  private synchronized List<SSTable> files() {
    if (opened == null) {
      List<SSTable> files = Parallel.map(components, this::openChecked);
      for (SSTable file : files) {
        SSTable first = files.get(0);
        if (file.partitioner() != first.partitioner()) {
          throw new ColonnadeException(
              "%s uses %s but %s uses %s, so they are not files of one table"
                  .formatted(
                      first.name(),
                      first.partitioner().className(),
                      file.name(),
                      file.partitioner().className()));
        }
      }
      opened = files;
    }
    return opened;
  }

  private SSTable openChecked(Components file) {
    SSTable sstable = SSTable.open(file);
    sstable.header(schema);
    sstable.tokens();
    return sstable;
  }

  private static MergeSource source(
      TableSchema schema, Split any, boolean keyOrder, Counters counters) {
    FileSplit split = (FileSplit) any;
    List<SSTable> files = split.files().stream().map(SSTable::open).toList();
    List<PartitionKey> keys = split.keys();
    if (keyOrder) {
      keys = KeyOrder.sort(schema, keys != null ? keys : KeyOrder.list(files, split, counters));
    }
    return new MergeSource(schema, files, split.range(), keys, split.slices());
  }

  private record BatchReaders(
      TableSchema schema,
      List<Field> fields,
      long now,
      ScanRequest.Ends ends,
      int rowsPerSplit,
      boolean keyOrder)
      implements ScanPlan.Readers<BatchReader> {
    @Override
    public BatchReader open(Split split, Counters counters) {
      return new MergingBatchReader(
          source(schema, split, keyOrder, counters), fields, now, ends, rowsPerSplit, counters);
    }
  }

  private record CellReaders(TableSchema schema, boolean keyOrder)
      implements ScanPlan.Readers<CellReader> {
    @Override
    public CellReader open(Split split, Counters counters) {
      return new MergingCellReader(source(schema, split, keyOrder, counters), counters);
    }
  }
}
