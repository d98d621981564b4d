package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.sstable.decoder.FileCursor;
import io.colonnade.storage.sstable.decoder.RowCursor;
import io.colonnade.storage.sstable.decoder.RowCursor.Item;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The files of a partition that is in too many to look at each for every row. They wait in a heap,
 * and only those whose items come first take part in a step.
 */
final class CursorHeap {
  /** Up to this many files, looking at each is quicker than a heap. */
  static final int MAX_FILES_FOR_LINEAR_SCAN = 256;

  private final ClusteringOrder order;
  private final Queue<FileCursor> waiting = new PriorityQueue<>(this::compare);
  private final FileCursor[] front;
  private int size;

  CursorHeap(ClusteringOrder order, int maxFiles) {
    this.order = order;
    front = new FileCursor[maxFiles];
  }

  /** Starts again with files that have moved. */
  void reset(FileCursor[] files, int count) {
    waiting.clear();
    System.arraycopy(files, 0, front, 0, count);
    size = count;
  }

  /** The files of the last {@link #gather}. Only they may move. */
  FileCursor[] front() {
    return front;
  }

  /**
   * Brings the first files to the front, with all that tie with the very first, and counts them.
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

  /** The cursor on the first item that is not at the front, if there is one. */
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
