package io.colonnade.storage.files;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.OwnedRanges;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Outline;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.merge.MergeSource;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Opens the files of a split in its task.
 *
 * @param checksFiles whether planning left it to the tasks to check the files, and to skip those
 *     that lie outside the split
 */
record SplitReaders<R>(
    TableSchema schema,
    Partitioner partitioner,
    ShippedFiles files,
    boolean checksFiles,
    boolean keyOrder,
    FileScan.SourceReaders<R> readers)
    implements ScanPlan.Readers<R> {
  /** A file system with a dearer seek than this is remote, so that opening is mostly waiting. */
  private static final int LOCAL_SEEK_BYTES = 64 << 10;

  @Override
  public R open(Split planned, Counters counters) {
    FileSplit split = (FileSplit) planned;
    List<DataFile> named = split.files().stream().mapToObj(files::get).toList();
    boolean remote = named.get(0).components().seekBytes() > LOCAL_SEEK_BYTES;
    List<SSTable> all =
        remote ? Parallel.map(named, this::open) : named.stream().map(this::open).toList();

    SliceFilter slices = new SliceFilter(new ClusteringOrder(schema.clustering()), split.slices());
    List<DataFile> kept = new ArrayList<>();
    List<SSTable> opened = new ArrayList<>();
    Map<SSTable, OwnedRanges> owned = new HashMap<>();
    for (int i = 0; i < all.size(); i++) {
      SSTable sstable = all.get(i);
      if (!checksFiles
          || (sstable.tokens().overlaps(split.range()) && slices.mayMatter(Outline.of(sstable)))) {
        kept.add(named.get(i));
        opened.add(sstable);
        OwnedRanges ranges = named.get(i).owned();
        if (ranges != null) {
          owned.put(sstable, ranges);
        }
      }
    }
    List<PartitionKey> keys = split.keys();
    if (keyOrder) {
      keys = KeyOrder.sort(schema, keys != null ? keys : KeyOrder.list(opened, split, counters));
    }
    return readers.open(
        new MergeSource(schema, opened, owned, split.range(), keys, split.slices()),
        kept,
        counters);
  }

  private SSTable open(DataFile file) {
    // The DataFile would keep it for good, while the cache bounds what a JVM's files hold.
    SSTable sstable = SSTable.open(file.components());
    // Some formats keep their token bounds in the summary, which is best read here, in parallel.
    var unused = sstable.tokens();
    if (checksFiles) {
      file.check(sstable, schema);
      if (sstable.partitioner() != partitioner) {
        throw new ColonnadeException(
            "%s uses %s but the other files of %s use %s"
                .formatted(
                    file,
                    sstable.partitioner().className(),
                    schema.qualifiedName(),
                    partitioner.className()));
      }
    }
    return sstable;
  }
}
