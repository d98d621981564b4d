package io.colonnade.storage.view;

import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.SliceCursor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row for each of a family's columns that lies in some slices. */
final class FlatRows extends FamilyColumns {
  private final SliceCursor slices;

  FlatRows(FamilyLayout layout, List<Slice> slices, RowBatcher rows, long now) {
    super(layout, rows, now);
    this.slices = new SliceCursor(new ClusteringOrder(layout.flat().clustering()), slices);
  }

  @Override
  public void startPartition(byte[] key, int keyLength, long deletionTimestamp, long deletedAt) {
    super.startPartition(key, keyLength, deletionTimestamp, deletedAt);
    slices.startPartition();
  }

  @Override
  void column(Values values, @Nullable Cell times) {
    if (slices.contains(values)) {
      rows.add(values, times);
    }
  }
}
