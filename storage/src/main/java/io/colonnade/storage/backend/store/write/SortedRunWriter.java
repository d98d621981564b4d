package io.colonnade.storage.backend.store.write;

import static java.util.Objects.requireNonNull;

import com.clearspring.analytics.stream.cardinality.CardinalityMergeException;
import com.clearspring.analytics.stream.cardinality.HyperLogLogPlus;
import io.colonnade.storage.backend.store.log.StoredFile;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.FileHeader;
import io.colonnade.storage.sstable.PlainRowSink;
import io.colonnade.storage.sstable.writer.SSTableWriter;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes partitions to SSTables as sorted runs, as in an external merge sort. A partition that is
 * out of token order starts a new run. A run is one file, or several consecutive ones if it is
 * large.
 */
final class SortedRunWriter extends ForwardingSink implements PlainRowSink {
  /** The most sorted runs that are merged at once, and the most that a task leaves behind. */
  private static final int MAX_RUNS = 32;

  /** Sorted runs are left unmerged if a reader has to interleave no more than this many. */
  private static final int MAX_OVERLAP = 3;

  private final AttemptFolder folder;
  private final TableSchema schema;
  private final List<Column> regulars;
  private final Deque<List<StoredFile>> sortedRuns = new ArrayDeque<>();
  private final HyperLogLogPlus keys = SSTableWriter.newKeySketch();
  private final List<Slice> coveredByFile = new ArrayList<>();
  private List<StoredFile> sortedRun = new ArrayList<>();
  private @Nullable SSTableWriter file;
  private long timestampBase;
  private long lowestBase = Long.MAX_VALUE;
  private long partitions;

  SortedRunWriter(
      AttemptFolder folder, TableSchema schema, List<Column> columns, long timestampBase) {
    this.folder = folder;
    Set<Column> written = Set.copyOf(columns);
    boolean compact = schema.layout() != TableSchema.Layout.CQL;
    // The dropped columns are left out, since their timestamps would hide provisional ones in a
    // merge.
    this.schema =
        new TableSchema(
            schema.keyspace(),
            schema.name(),
            schema.columns().stream()
                .filter(c -> compact || c.isPrimaryKey() || written.contains(c))
                .toList(),
            schema.layout(),
            List.of(),
            Map.of());
    regulars = FileHeader.inCellOrder(columns, Column.Kind.REGULAR);
    this.timestampBase = timestampBase;
  }

  /** Whether a partition would continue the current sorted run. */
  boolean continuesWith(byte[] key, int keyLength) {
    return file == null || file.accepts(key, keyLength);
  }

  /** Sets the base for the timestamps of the next files. */
  void setTimestampBase(long base) {
    timestampBase = base;
  }

  @Override
  public void startPartition(byte[] key, int keyLength, long deletionTimestamp, long deletedAt) {
    try {
      if (!continuesWith(key, keyLength)) {
        endSortedRun();
      } else if (file != null
          && (file.partitions() >= StoredFile.MAX_PARTITIONS
              || file.dataLength() >= StoredFile.MAX_DATA_LENGTH)) {
        endFile();
      }
      if (file == null) {
        file = folder.startFile(new FileHeader(schema, schema.columns(), timestampBase));
        lowestBase = Math.min(lowestBase, timestampBase);
        forwardTo(file);
      }
    } catch (IOException e) {
      throw folder.failure(e);
    }
    super.startPartition(key, keyLength, deletionTimestamp, deletedAt);
  }

  @Override
  public List<Column> regulars() {
    return regulars;
  }

  @Override
  public boolean offerRow(
      byte[] bytes,
      int[] offsets,
      int[] lengths,
      int firstRegular,
      long timestamp,
      int ttl,
      long expiry) {
    return requireNonNull(file)
        .offerRow(bytes, offsets, lengths, firstRegular, timestamp, ttl, expiry);
  }

  /**
   * Ends the last sorted run, merges the runs if reading them would be slow, and returns the files.
   */
  List<StoredFile> finish() throws IOException {
    endSortedRun();
    boolean overlapping = partitions > MAX_OVERLAP * keys.cardinality() && slicesOverlap();
    timestampBase = lowestBase;
    while (sortedRuns.size() > (overlapping ? 1 : MAX_RUNS)) {
      // The first merge takes just enough runs that each later one is full, or none is needed.
      merge(2 + (sortedRuns.size() - 2) % (MAX_RUNS - 1));
    }
    return sortedRuns.stream().flatMap(List::stream).toList();
  }

  /**
   * Whether many runs cover the same clustering. Input in time order gives runs that share
   * partitions but not time ranges, and those are cheap to read.
   */
  private boolean slicesOverlap() {
    ClusteringOrder order = new ClusteringOrder(schema.clustering());
    for (Slice slice : coveredByFile) {
      Position start = slice.start();
      long depth =
          coveredByFile.stream()
              .filter(
                  other ->
                      order.compare(other.start(), start) <= 0
                          && order.compare(start, other.end()) < 0)
              .count();
      if (depth > MAX_OVERLAP) {
        return true;
      }
    }
    return false;
  }

  private void merge(int count) throws IOException {
    List<StoredFile> inputs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      inputs.addAll(sortedRuns.removeFirst());
    }
    ScanPlan<CellReader> plan =
        Compaction.cellsOf(schema, folder.data(), inputs, Splitting.into(1));
    for (Split split : plan.splits()) {
      try (CellReader reader = plan.readers().open(split, new Counters())) {
        reader.drainTo(this, () -> {});
      }
    }
    endSortedRun();
    for (StoredFile input : inputs) {
      input.delete(folder.data());
    }
  }

  void endSortedRun() throws IOException {
    endFile();
    if (!sortedRun.isEmpty()) {
      sortedRuns.addLast(sortedRun);
      sortedRun = new ArrayList<>();
    }
  }

  private void endFile() throws IOException {
    if (file == null) {
      return;
    }
    sortedRun.add(folder.finishFile());
    partitions += file.partitions();
    coveredByFile.add(file.coveredClustering());
    try {
      keys.addAll(file.keySketch());
    } catch (CardinalityMergeException e) {
      throw new IllegalStateException("All sketches have one precision", e);
    }
    file = null;
  }
}
