package io.colonnade.storage.files;

import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.sstable.Outline;
import java.util.ArrayList;
import java.util.List;

/** Compares the slices that a scan asks for with the clustering bounds of files and splits. */
record SliceFilter(ClusteringOrder order, List<Slice> slices) {
  /** A file outside the slices still matters if it has static values or deletes a partition. */
  boolean mayMatter(Outline file) {
    Slice bounds = file.statistics().clusteringBounds();
    return bounds == null
        || slices.equals(Slice.ALL)
        || file.statistics().mayHavePartitionDeletions()
        || file.hasStatics()
        || !within(bounds).isEmpty();
  }

  /** The slices, clipped to another. */
  List<Slice> within(Slice limits) {
    List<Slice> clipped = new ArrayList<>();
    for (Slice slice : slices) {
      boolean startsInside = order.compare(slice.start(), limits.start()) > 0;
      boolean endsInside = order.compare(slice.end(), limits.end()) < 0;
      Position start = startsInside ? slice.start() : limits.start();
      Position end = endsInside ? slice.end() : limits.end();
      if (order.compare(start, end) < 0) {
        clipped.add(new Slice(start, end));
      }
    }
    return clipped;
  }
}
