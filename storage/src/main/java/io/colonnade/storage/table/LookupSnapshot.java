package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.ScanPlan.Readers;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A snapshot that is read by keys which only tasks will know. Its plans have no splits, and their
 * readers open a {@link KeySplit}.
 *
 * @param likelySize the best guess at the table's size, which may be far too low
 * @param lookupCost what a lookup costs against a scan, as a multiple of what it does in files
 */
public record LookupSnapshot(
    TableSnapshot pinned,
    Supplier<SizeEstimate> likelySize,
    int lookupCost,
    Function<ScanRequest, Readers<BatchReader>> readers)
    implements TableSnapshot {
  @Override
  public Table table() {
    return pinned.table();
  }

  @Override
  public TableSchema schema() {
    return pinned.schema();
  }

  @Override
  public Instant ttlInstant() {
    return pinned.ttlInstant();
  }

  @Override
  public SizeEstimate size() {
    return pinned.size();
  }

  @Override
  public ScanPlan<BatchReader> plan(ScanRequest request) {
    return new ScanPlan<>(
        List.of(), readers.apply(request), new Guarantees(false, 0, false), size());
  }

  @Override
  public ScanPlan<CellReader> planCells(ScanRequest request) {
    throw new UnsupportedOperationException("Raw cells are read from the pinned snapshot");
  }
}
