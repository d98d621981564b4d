package io.colonnade.storage.files;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.OwnedRanges;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Components;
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
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/** A table's SSTables, read as one. */
public final class FileScan {
  /** Opening this many files of an object store, with their indexes, takes some seconds. */
  private static final int MAX_OPENED_TO_PLAN = 256;

  private static final int SAMPLE_FILES = 16;

  private final TableSchema schema;
  private final FileSet files;
  private final BitSet checked = new BitSet();

  public FileScan(TableSchema schema, FileSet files) {
    this.schema = schema;
    this.files = files;
  }

  /** Takes files of which only the paths and lengths are known. */
  public FileScan(TableSchema schema, List<? extends Components> files) {
    this(schema, new FileSet(files.stream().map(DataFile::of).toList()));
  }

  TableSchema schema() {
    return schema;
  }

  public FileSet files() {
    return files;
  }

  /** Opens a reader on the files of a split, which come in the order of {@code source.files()}. */
  @FunctionalInterface
  public interface SourceReaders<R> extends Serializable {
    R open(MergeSource source, List<DataFile> files, Counters counters);
  }

  /** The sizes are upper bounds, since what overlapping files share is counted in each. */
  public SizeEstimate size() {
    BitSet all = files.overlapping(TokenRange.RING);
    return survey(all).sizeOf(files.list(all));
  }

  public ScanPlan<BatchReader> plan(ScanRequest request) {
    if (request.fields().contains(new Field.Token())) {
      partitioner().requireShownTokens(schema.qualifiedName());
    }
    return plan(
        request,
        new BatchReaders(
            List.copyOf(request.fields()),
            request.now().getEpochSecond(),
            request.ends(),
            request.rowsPerSplit()));
  }

  public ScanPlan<CellReader> planCells(ScanRequest request) {
    return plan(request, new CellReaders());
  }

  /** Plans a scan for any reader of the merge's sources. */
  public <R> ScanPlan<R> plan(ScanRequest request, SourceReaders<R> readers) {
    return new SplitPlanner(this, request).plan(readers);
  }

  Partitioner partitioner() {
    if (files.files().isEmpty()) {
      return Partitioner.MURMUR3;
    }
    DataFile first = files.files().get(0);
    OwnedRanges owned = first.owned();
    return owned != null ? owned.partitioner() : first.outline().partitioner();
  }

  /**
   * Opens and checks the wanted files whose outlines are not known. If they are many and their
   * source has placed them on the ring, it opens only a sample, and the tasks check the others.
   */
  Survey survey(BitSet wanted) {
    List<DataFile> chosen = files.list(wanted);
    long unopened = chosen.stream().filter(f -> f.isPlaced() && !f.hasRecordedOutline()).count();
    // Tokens that are not hashes say nothing of where the bytes lie.
    if (unopened <= MAX_OPENED_TO_PLAN || partitioner() == Partitioner.BYTE_ORDERED) {
      check(wanted);
      return new Survey(schema, null);
    }
    int[] indexes = wanted.stream().toArray();
    BitSet sample = new BitSet();
    new SplittableRandom(0)
        .ints(SAMPLE_FILES, 0, indexes.length)
        .forEach(i -> sample.set(indexes[i]));
    check(sample);
    return new Survey(schema, files.list(sample));
  }

  /** Finds the missing outlines of some files, and refuses a file of another table. */
  private synchronized void check(BitSet wanted) {
    BitSet pending = (BitSet) wanted.clone();
    pending.andNot(checked);
    List<DataFile> unchecked = files.list(pending);
    Parallel.map(
        unchecked.stream().filter(file -> !file.hasRecordedOutline()).toList(),
        file -> {
          file.check(file.open(), schema);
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

  private record BatchReaders(List<Field> fields, long now, ScanRequest.Ends ends, int rowsPerSplit)
      implements SourceReaders<BatchReader> {
    @Override
    public BatchReader open(MergeSource source, List<DataFile> files, Counters counters) {
      return new MergingBatchReader(source, fields, now, ends, rowsPerSplit, counters);
    }
  }

  private record CellReaders() implements SourceReaders<CellReader> {
    @Override
    public CellReader open(MergeSource source, List<DataFile> files, Counters counters) {
      return new MergingCellReader(source, counters);
    }
  }
}
