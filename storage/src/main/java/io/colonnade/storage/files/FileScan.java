package io.colonnade.storage.files;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.ring.TokenRanges;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.merge.MergeSource;
import io.colonnade.storage.sstable.merge.MergingBatchReader;
import io.colonnade.storage.sstable.merge.MergingCellReader;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Split;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A table's SSTables, read as one. */
public final class FileScan {
  private final TableSchema schema;
  private final FileSet files;
  private final BitSet checked = new BitSet();

  public FileScan(TableSchema schema, FileSet files) {
    this.schema = schema;
    this.files = files;
  }

  /** Of files of which only the paths and lengths are known. */
  public FileScan(TableSchema schema, List<? extends Components> files) {
    this(schema, new FileSet(files.stream().map(DataFile::of).toList()));
  }

  TableSchema schema() {
    return schema;
  }

  public FileSet files() {
    return files;
  }

  /** Upper bounds: what overlapping files share is counted in each. */
  public SizeEstimate size() {
    BitSet all = files.overlapping(TokenRange.RING);
    check(all);
    return SplitPlanner.sizeOf(files.list(all), schema);
  }

  public ScanPlan<BatchReader> plan(ScanRequest request) {
    if (request.fields().contains(new Field.Token())) {
      partitioner().requireShownTokens(schema.qualifiedName());
    }
    SplitPlanner planner = new SplitPlanner(this, request);
    return planner.plan(
        new BatchReaders(
            sources(planner),
            List.copyOf(request.fields()),
            request.now().getEpochSecond(),
            request.ends(),
            request.rowsPerSplit()));
  }

  public ScanPlan<CellReader> planCells(ScanRequest request) {
    SplitPlanner planner = new SplitPlanner(this, request);
    return planner.plan(new CellReaders(sources(planner)));
  }

  Partitioner partitioner() {
    return files.files().isEmpty()
        ? Partitioner.MURMUR3
        : files.files().get(0).outline().partitioner();
  }

  /** Finds the missing outlines of some files, and refuses a file of another table. */
  synchronized void check(BitSet wanted) {
    BitSet pending = (BitSet) wanted.clone();
    pending.andNot(checked);
    List<DataFile> unchecked = files.list(pending);
    Parallel.map(
        unchecked.stream().filter(file -> !file.hasRecordedOutline()).toList(),
        file -> {
          file.open().header(schema);
          return file.outline();
        });
    for (DataFile file : unchecked) {
      Partitioner own = file.outline().partitioner();
      if (own != partitioner()) {
        throw new ColonnadeException(
            "%s uses %s but %s uses %s, so they are not files of one table"
                .formatted(files.files().get(0), partitioner().className(), file, own.className()));
      }
    }
    checked.or(pending);
  }

  private Sources sources(SplitPlanner planner) {
    return new Sources(schema, planner.reachedFiles(), planner.ordersKeys());
  }

  /** The files of one plan, which reach an executor once, however many splits name them. */
  private record Sources(TableSchema schema, Map<Integer, DataFile> files, boolean keyOrder)
      implements Serializable {
    MergeSource open(FileSplit split, Counters counters) {
      List<SSTable> opened = new ArrayList<>();
      Map<SSTable, TokenRanges> owned = new HashMap<>();
      for (int index : split.files()) {
        DataFile file = Objects.requireNonNull(files.get(index), "The split is of another plan");
        // Through the cache, which bounds what a task's files hold.
        SSTable sstable = SSTable.open(file.components());
        opened.add(sstable);
        if (file.owned() != null) {
          owned.put(sstable, file.owned());
        }
      }
      List<PartitionKey> keys = split.keys();
      if (keyOrder) {
        keys = KeyOrder.sort(schema, keys != null ? keys : KeyOrder.list(opened, split, counters));
      }
      return new MergeSource(schema, opened, owned, split.range(), keys, split.slices());
    }
  }

  private record BatchReaders(
      Sources sources, List<Field> fields, long now, ScanRequest.Ends ends, int rowsPerSplit)
      implements ScanPlan.Readers<BatchReader> {
    @Override
    public BatchReader open(Split split, Counters counters) {
      return new MergingBatchReader(
          sources.open((FileSplit) split, counters), fields, now, ends, rowsPerSplit, counters);
    }
  }

  private record CellReaders(Sources sources) implements ScanPlan.Readers<CellReader> {
    @Override
    public CellReader open(Split split, Counters counters) {
      return new MergingCellReader(sources.open((FileSplit) split, counters), counters);
    }
  }
}
