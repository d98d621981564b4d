package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import java.util.List;

/** Tells which rows of a partition lie in a request's slices. Rows must come in stored order. */
public final class SliceCursor {
  private final ClusteringOrder order;
  private final List<Slice> slices;
  private int slice;

  public SliceCursor(ClusteringOrder order, List<Slice> slices) {
    this.order = order;
    this.slices = slices;
  }

  public void startPartition() {
    slice = 0;
  }

  /** Whether a row lies in a slice. Any values after its clustering are ignored. */
  public boolean contains(Values row) {
    while (slice < slices.size() && isAfter(row, slices.get(slice).end())) {
      slice++;
    }
    return slice < slices.size() && isAfter(row, slices.get(slice).start());
  }

  /** The current slice and those after it. */
  public List<Slice> remaining() {
    return slices.subList(slice, slices.size());
  }

  private boolean isAfter(Values row, Position position) {
    return order.compare(row, ClusteringOrder.ROW, position.prefix(), position.side()) > 0;
  }
}
