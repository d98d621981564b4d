package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.decoder.FileCursor;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;

/** Visits a token range in ring order. A file is open only while the walk is within its tokens. */
final class RangeWalk implements PartitionWalk {
  private final MergeSource source;
  private final TokenRange range;
  private final boolean readsEveryRow;
  private final Function<SSTable, FileCursor> cursors;
  private final Queue<SSTable> waiting;
  private final Queue<FileCursor> open = new PriorityQueue<>(RangeWalk::compareKeys);

  /** Without {@code readsEveryRow}, files are read ahead only as far as the reader proves to go. */
  RangeWalk(MergeSource source, boolean readsEveryRow, Function<SSTable, FileCursor> cursors) {
    this.source = source;
    this.range = source.range();
    this.readsEveryRow = readsEveryRow;
    this.cursors = cursors;
    waiting =
        new ArrayDeque<>(
            source.files().stream()
                .sorted(Comparator.comparingLong(file -> file.tokens().start()))
                .toList());
  }

  @Override
  public boolean next(PartitionMerger merger) {
    for (int i = 0; i < merger.fileCount(); i++) {
      FileCursor file = merger.file(i);
      keepIf(file.openNext(), file);
    }
    merger.clear();
    while (!waiting.isEmpty()
        && (open.isEmpty() || waiting.element().tokens().start() < open.element().token())) {
      start(cursors.apply(waiting.remove()));
    }
    if (open.isEmpty()) {
      return false;
    }
    FileCursor leader = open.remove();
    merger.add(leader);
    while (!open.isEmpty() && compareKeys(open.element(), leader) == 0) {
      merger.add(open.remove());
    }
    return true;
  }

  private void start(FileCursor file) {
    if (readsEveryRow) {
      boolean toEnd = range.end() >= file.sstable().tokens().end();
      long end =
          toEnd
              ? file.sstable().dataLength()
              : file.positionOf(PartitionKey.before(range.end() + 1));
      file.rows().window().scanTo(end);
    }
    keepIf(file.openFrom(PartitionKey.before(range.start() + 1)), file);
  }

  private void keepIf(boolean hasPartition, FileCursor file) {
    while (hasPartition
        && file.token() <= range.end()
        && !source.counts(file.sstable(), file.token())) {
      hasPartition = file.openNext();
    }
    if (hasPartition && file.token() <= range.end()) {
      open.add(file);
    } else {
      file.release();
    }
  }

  private static int compareKeys(FileCursor a, FileCursor b) {
    return a.token() != b.token()
        ? Long.compare(a.token(), b.token())
        : a.sstable()
            .partitioner()
            .compareWithinToken(a.key(), a.keyLength(), b.key(), b.keyLength());
  }
}
