package io.colonnade.storage.exec;

import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.Guarantees;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.TableSnapshot;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Rows without columns, which stand in for a scan whose rows are only counted. */
final class BlankRows implements BatchReader {
  private final Batch batch = Field.newBatch(List.of());
  private long left;

  private BlankRows(long rows) {
    left = rows;
  }

  private record AllRows(int bucket) implements Split {}

  /** Plans the input of an aggregation, which is not read if only a recorded count is needed. */
  static ScanPlan<BatchReader> orScan(TableSnapshot table, ScanRequest request) {
    boolean countsAll =
        request.fields().isEmpty() && request.keys() == null && request.slices().equals(Slice.ALL);
    OptionalLong recorded = countsAll ? table.recordedRows() : OptionalLong.empty();
    if (recorded.isEmpty()) {
      return table.plan(request);
    }
    long rows = recorded.getAsLong();
    return new ScanPlan<>(
        List.of(new AllRows(0)),
        (split, counters) -> new BlankRows(rows),
        new Guarantees(true, 0, false),
        table.size());
  }

  @Override
  public @Nullable Batch next() {
    if (left == 0) {
      return null;
    }
    batch.clear();
    batch.startRun();
    batch.addRows((int) Math.min(left, Integer.MAX_VALUE));
    left -= batch.rows();
    return batch;
  }

  @Override
  public void close() {}
}
