package io.colonnade.storage.files;

import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.sstable.merge.MergingBatchReader;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.Guarantees;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans a scan of files in ranges that the caller chooses, so that two tables can be lined up. */
public final class RangePlanner {
  private RangePlanner() {}

  /** Null if there are no files, which then fit any ring. */
  public static @Nullable Partitioner partitioner(FileScan scan) {
    return scan.files().files().isEmpty() ? null : scan.partitioner();
  }

  /** Ascending ranges that cover the ring, and share out these files' work for a request. */
  public static List<TokenRange> cut(FileScan scan, ScanRequest request) {
    List<TokenRange> ranges = new ArrayList<>();
    long start = Long.MIN_VALUE;
    List<Split> splits = scan.plan(request).splits();
    for (int i = 0; i < splits.size() - 1; i++) {
      long end = ((FileSplit) splits.get(i)).range().end();
      if (end > start && end < Long.MAX_VALUE) {
        ranges.add(new TokenRange(start, end));
        start = end;
      }
    }
    ranges.add(new TokenRange(start, Long.MAX_VALUE));
    return ranges;
  }

  /**
   * A split for each range that may have rows, with the range's index as its bucket. Each gives its
   * partitions whole and in ring order.
   */
  public static ScanPlan<BatchReader> plan(
      FileScan scan, ScanRequest request, List<TokenRange> ranges) {
    FileSet files = scan.files();
    List<PartitionKey> keys =
        request.keys() == null
            ? null
            : new KeyCodec(scan.schema()).onRing(request.keys(), scan.partitioner());
    List<Split> splits = new ArrayList<>();
    BitSet reached = new BitSet();
    int nextKey = 0;
    for (int i = 0; i < ranges.size(); i++) {
      TokenRange range = ranges.get(i);
      int firstKey = nextKey;
      while (keys != null && nextKey < keys.size() && keys.get(nextKey).token() <= range.end()) {
        nextKey++;
      }
      List<PartitionKey> own = keys == null ? null : List.copyOf(keys.subList(firstKey, nextKey));
      BitSet found = own == null ? files.overlapping(range) : files.holding(own);
      if (!found.isEmpty()) {
        reached.or(found);
        splits.add(new FileSplit(found, range, own, request.slices(), i));
      }
    }
    List<Field> fields = List.copyOf(request.fields());
    long now = request.now().getEpochSecond();
    SplitReaders<BatchReader> readers =
        new SplitReaders<>(
            scan.schema(),
            scan.partitioner(),
            new ShippedFiles(files, reached),
            true,
            false,
            (source, opened, counters) ->
                new MergingBatchReader(
                    source,
                    fields,
                    now,
                    ScanRequest.Ends.ALL_ROWS,
                    ScanRequest.UNLIMITED,
                    counters));
    return new ScanPlan<>(splits, readers, new Guarantees(true, 0, false), scan.size());
  }
}
