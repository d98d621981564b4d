package io.colonnade.storage.files;

import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Outline;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;

/** Counts a table's rows from the outlines that its source recorded, where they prove the count. */
final class RecordedRows {
  private RecordedRows() {}

  /** Empty unless every stored row is live and is in only one file. */
  static OptionalLong count(TableSchema schema, FileSet set) {
    // A row without a marker dies with its last cell, which may be of a dropped column.
    if (!schema.dropped().isEmpty()
        || schema.layout() != TableSchema.Layout.CQL
        || schema.role() == TableSchema.Role.STRICT_VIEW
        || !set.files().stream().allMatch(RecordedRows::holdsOnlyLiveRows)) {
      return OptionalLong.empty();
    }
    ClusteringOrder order = new ClusteringOrder(schema.clustering());
    long rows = 0;
    for (int i = 0; i < set.files().size(); i++) {
      Outline file = set.files().get(i).outline();
      BitSet others = set.overlapping(file.tokens());
      others.clear(0, i + 1);
      SliceFilter own = new SliceFilter(order, List.of(bounds(file)));
      if (set.list(others).stream().anyMatch(o -> !own.within(bounds(o.outline())).isEmpty())) {
        return OptionalLong.empty();
      }
      rows += file.statistics().rows();
    }
    return OptionalLong.of(rows);
  }

  private static boolean holdsOnlyLiveRows(DataFile file) {
    return file.hasRecordedOutline()
        && file.owned() == null
        && file.outline().statistics().onlyLiveCells()
        && !file.outline().hasStatics();
  }

  private static Slice bounds(Outline file) {
    return Objects.requireNonNullElse(file.statistics().clusteringBounds(), Slice.ALL.get(0));
  }
}
