package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.ring.OwnedRanges;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.decoder.FileCursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Visits a token range in ring order. A file is open only while the walk is within its own tokens
 * and within a range that its node owns, so whatever lies between such ranges is never read.
 */
final class RangeWalk implements PartitionWalk {
  /** One range to read from one file, whose partitions there all lie above {@code start}. */
  private record Part(SSTable file, TokenRange range, long start, @Nullable OwnedRanges owned) {
    long end() {
      return Math.min(range.end(), file.tokens().end());
    }
  }

  private record OpenPart(FileCursor cursor, long end, @Nullable OwnedRanges owned) {}

  private final boolean readsEveryRow;
  private final BiFunction<SSTable, Integer, FileCursor> cursors;
  private final Queue<Part> waiting;
  private final Queue<OpenPart> open =
      new PriorityQueue<>((a, b) -> compareKeys(a.cursor(), b.cursor()));
  private final List<OpenPart> current = new ArrayList<>();
  private final int mostOpen;

  /** Without {@code readsEveryRow}, files are read ahead only as far as the reader proves to go. */
  RangeWalk(
      MergeSource source, boolean readsEveryRow, BiFunction<SSTable, Integer, FileCursor> cursors) {
    this.readsEveryRow = readsEveryRow;
    this.cursors = cursors;
    List<Part> parts = new ArrayList<>();
    for (SSTable file : source.files()) {
      OwnedRanges owned = source.owned().get(file);
      TokenRange range = source.range();
      for (TokenRange part : owned == null ? List.of(range) : owned.tokens().within(range)) {
        if (part.overlaps(file.tokens())) {
          parts.add(new Part(file, part, Math.max(part.start(), file.tokens().start()), owned));
        }
      }
    }
    parts.sort(Comparator.comparingLong(Part::start));
    waiting = new ArrayDeque<>(parts);
    mostOpen = mostOverlapping(parts);
  }

  @Override
  public boolean next(PartitionMerger merger) {
    for (int i = 0; i < current.size(); i++) {
      OpenPart part = current.get(i);
      keepIf(part.cursor().openNext(), part);
    }
    current.clear();
    merger.clear();
    while (!waiting.isEmpty()
        && (open.isEmpty() || waiting.element().start() < open.element().cursor().token())) {
      start(waiting.remove());
    }
    if (open.isEmpty()) {
      return false;
    }
    FileCursor leader = open.element().cursor();
    do {
      OpenPart part = open.remove();
      current.add(part);
      merger.add(part.cursor());
    } while (!open.isEmpty() && compareKeys(open.element().cursor(), leader) == 0);
    return true;
  }

  private void start(Part part) {
    FileCursor file = cursors.apply(part.file(), mostOpen);
    TokenRange range = part.range();
    if (readsEveryRow) {
      boolean toEnd = range.end() >= part.file().tokens().end();
      long end =
          toEnd ? part.file().dataLength() : file.positionOf(PartitionKey.before(range.end() + 1));
      file.rows().window().scanTo(end);
    }
    keepIf(
        file.openFrom(PartitionKey.before(range.start() + 1)),
        new OpenPart(file, range.end(), part.owned()));
  }

  private void keepIf(boolean hasPartition, OpenPart part) {
    FileCursor file = part.cursor();
    OwnedRanges owned = part.owned();
    while (hasPartition
        && owned != null
        && file.token() <= part.end()
        && !owned.contains(file.token(), file.key(), file.keyLength())) {
      hasPartition = file.openNext();
    }
    if (hasPartition && file.token() <= part.end()) {
      open.add(part);
    } else {
      file.release();
    }
  }

  /** The most parts that hold one token. They are sorted by their starts. */
  private static int mostOverlapping(List<Part> parts) {
    long[] ends = parts.stream().mapToLong(Part::end).sorted().toArray();
    int most = 1;
    int ended = 0;
    for (int i = 0; i < ends.length; i++) {
      while (ends[ended] <= parts.get(i).start()) {
        ended++;
      }
      most = Math.max(most, i + 1 - ended);
    }
    return most;
  }

  private static int compareKeys(FileCursor a, FileCursor b) {
    return a.token() != b.token()
        ? Long.compare(a.token(), b.token())
        : a.sstable()
            .partitioner()
            .compareWithinToken(a.key(), a.keyLength(), b.key(), b.keyLength());
  }
}
