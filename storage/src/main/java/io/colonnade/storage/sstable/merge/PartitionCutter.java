package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.RowIndex;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.decoder.FileCursor;
import io.colonnade.storage.table.Counters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds positions at which a large partition can be divided among splits. */
public final class PartitionCutter {
  /** Each file offers up to this many candidate positions for every piece wanted. */
  public static final int PLACES_PER_PIECE = 8;

  /** A possible cut, with the bytes that one file has between it and the previous candidate. */
  public record Candidate(Position position, long bytesBefore) {}

  private PartitionCutter() {}

  /** One file's candidates within a slice of a partition, about {@code spacing} bytes apart. */
  public static List<Candidate> candidates(
      TableSchema schema, SSTable file, PartitionKey key, Slice within, long spacing) {
    MergeSource source =
        new MergeSource(schema, List.of(file), Map.of(), TokenRange.RING, List.of(key), Slice.ALL);
    List<Candidate> candidates = new ArrayList<>();
    try (MergedPartitions partitions =
        new MergedPartitions(source, List.of(), 0, true, new Counters())) {
      if (partitions.next()) {
        addCandidates(partitions.merger().file(0), within, spacing, candidates);
      }
    }
    return candidates;
  }

  /** Ascending positions that cut a partition into pieces of similar size. */
  public static List<Position> cut(
      ClusteringOrder order, List<Candidate> candidates, long pieceBytes) {
    List<Candidate> sorted =
        candidates.stream().sorted((a, b) -> order.compare(a.position(), b.position())).toList();
    List<Position> cuts = new ArrayList<>();
    long total = sorted.stream().mapToLong(Candidate::bytesBefore).sum();
    long pieces = Math.max(1, Math.round((double) total / (double) pieceBytes));
    long passed = 0;
    for (Candidate candidate : sorted) {
      passed += candidate.bytesBefore();
      if (cuts.size() + 1 < pieces && passed >= total / pieces * (cuts.size() + 1)) {
        cuts.add(candidate.position());
      }
    }
    return cuts;
  }

  private static void addCandidates(
      FileCursor file, Slice within, long spacing, List<Candidate> candidates) {
    RowIndex index = file.rowIndex();
    if (index == null) {
      return;
    }
    int first = file.blockOf(index, within.start());
    int last = file.blockOf(index, within.end());
    long bytes = index.position(last) - index.position(first);
    int count = (int) Math.min(last - first, bytes / Math.max(1, spacing));
    int previous = first;
    for (long i = 1; i <= count; i++) {
      int block = first + (int) ((last - first) * i / count);
      candidates.add(
          new Candidate(
              file.blockStart(index, block), index.position(block) - index.position(previous)));
      previous = block;
    }
  }
}
