package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.sstable.decoder.FileCursor;
import io.colonnade.storage.sstable.decoder.RowCursor;
import io.colonnade.storage.sstable.decoder.RowCursor.Item;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Merges a partition's files through a heap when there are too many to scan for each row. Only the
 * files whose next items come first are taken out of the heap for a step.
 */
final class CursorHeap {
  /** Up to this many files, a linear scan is quicker than a heap. */
  static final int MAX_FILES_FOR_LINEAR_SCAN = 256;

  private final ClusteringOrder order;
  private final Queue<FileCursor> waiting = new PriorityQueue<>(this::compare);
  private final FileCursor[] front;
  private int size;

  CursorHeap(ClusteringOrder order, int maxFiles) {
    this.order = order;
    front = new FileCursor[maxFiles];
  }

  /** Rebuilds the heap after the files' cursors have moved. */
  void reset(FileCursor[] files, int count) {
    waiting.clear();
    System.arraycopy(files, 0, front, 0, count);
    size = count;
  }

  /** The files that the last {@link #gather} took out of the heap. Only their cursors may move. */
  FileCursor[] front() {
    return front;
  }

  /**
   * Takes the first {@code wanted} files out of the heap, and any that tie with the first. Returns
   * their number.
   */
  int gather(int wanted) {
    for (int i = 0; i < size; i++) {
      if (front[i].rows().peek() != Item.END) {
        waiting.add(front[i]);
      }
    }
    size = 0;
    while (!waiting.isEmpty() && (size < wanted || compare(waiting.element(), front[0]) == 0)) {
      front[size++] = waiting.remove();
    }
    return size;
  }

  /** The first cursor that is still in the heap, or null if it is empty. */
  @Nullable RowCursor firstWaiting() {
    return waiting.isEmpty() ? null : peeked(waiting.element());
  }

  private int compare(FileCursor a, FileCursor b) {
    RowCursor left = peeked(a);
    RowCursor right = peeked(b);
    return order.compare(left.clustering(), left.side(), right.clustering(), right.side());
  }

  private static RowCursor peeked(FileCursor file) {
    file.rows().peek();
    return file.rows();
  }
}
