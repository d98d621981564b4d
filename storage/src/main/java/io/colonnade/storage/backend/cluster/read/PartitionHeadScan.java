package io.colonnade.storage.backend.cluster.read;

import io.colonnade.storage.backend.cluster.session.Page;
import io.colonnade.storage.backend.cluster.statement.RowRange;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.ScanRequest.Ends;
import io.colonnade.storage.table.SliceCursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;

/**
 * Scans a token range for what no single CQL query can return: several slices, or the last rows of
 * each partition. The range is read with a PER PARTITION LIMIT. A partition below the limit is then
 * complete, and one that reaches the limit is finished with lookups. Small partitions thus need no
 * request of their own, large ones are never read in full, and no size estimate is needed.
 */
final class PartitionHeadScan implements Iterator<Supplier<Pages>> {
  private final ClusterScan scan;
  private final Pages heads;
  private final Lookups lookups;
  private final List<Column> clustering;
  private final ClusteringOrder order;
  private final SliceCursor slices;
  private final PageCursor row;
  private final boolean allRows;
  private final Queue<Supplier<Pages>> ready = new ArrayDeque<>();

  // These count the rows of the current partition.
  private long rowsSeen;
  private int rowsKept;

  // The consecutive kept rows of the current page that are not in the queue yet.
  private int pendingStart;
  private int pendingEnd;
  private int pendingRows;

  PartitionHeadScan(ClusterScan scan, Pages heads, Lookups lookups) {
    this.scan = scan;
    this.heads = heads;
    this.lookups = lookups;
    clustering = scan.selection().schema().clustering();
    order = new ClusteringOrder(clustering);
    slices = new SliceCursor(order, scan.slices());
    row = new PageCursor(scan.selection());
    allRows = scan.slices().equals(Slice.ALL);
  }

  @Override
  public boolean hasNext() {
    while (ready.isEmpty()) {
      Page page = heads.next();
      if (page == null) {
        return false;
      }
      read(page);
    }
    return true;
  }

  @Override
  public Supplier<Pages> next() {
    return ready.remove();
  }

  private void read(Page page) {
    for (row.open(page); row.next(); ) {
      if (row.startsPartition()) {
        rowsSeen = 0;
        rowsKept = 0;
        slices.startPartition();
      }
      rowsSeen++;
      if (rowsSeen <= scan.headRows() && isWanted()) {
        pendingStart = pendingRows++ == 0 ? row.rowStart() : pendingStart;
        pendingEnd = row.rowEnd();
        rowsKept++;
      } else {
        queuePending(page);
      }
      if (rowsSeen == scan.headRows()) {
        queuePending(page);
        finishPartition();
      }
    }
    queuePending(page);
  }

  private boolean isWanted() {
    return allRows || (!row.isStaticOnly() && slices.contains(row.clustering()));
  }

  private void queuePending(Page page) {
    if (pendingRows > 0) {
      Page part = page.part(pendingStart, pendingEnd, pendingRows);
      ready.add(() -> Pages.of(part));
      pendingRows = 0;
    }
  }

  private void finishPartition() {
    Position reached = new Position(row.clustering().copy(), true);
    List<Slice> rest = new ArrayList<>();
    for (Slice next : slices.remaining()) {
      if (order.compare(next.start(), reached) >= 0) {
        rest.add(next);
      } else if (order.compare(reached, next.end()) < 0) {
        rest.add(new Slice(reached, next.end()));
      }
    }
    Ends ends = scan.ends();
    if (ends.first() != ScanRequest.UNLIMITED) {
      ends = new Ends(Math.max(0, ends.first() - rowsKept), ends.last());
    }
    ready.addAll(lookups.of(row.key().copy(), RowRange.exactly(clustering, rest), ends));
  }
}
