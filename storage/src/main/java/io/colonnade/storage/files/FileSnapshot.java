package io.colonnade.storage.files;

import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.LookupSnapshot;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** A fixed set of SSTables, whether a store's manifest or a backup named them. */
public record FileSnapshot(
    Table table, FileScan files, Instant ttlInstant, BooleanSupplier staleness)
    implements TableSnapshot {
  @Override
  public TableSchema schema() {
    return files.schema();
  }

  /** Every SSTable of the snapshot. */
  public List<DataFile> dataFiles() {
    return files.files().files();
  }

  @Override
  public boolean isStale() {
    return staleness.getAsBoolean();
  }

  @Override
  public SizeEstimate size() {
    return files.size();
  }

  @Override
  public OptionalLong recordedRows() {
    return RecordedRows.count(schema(), files.files());
  }

  @Override
  public ScanPlan<BatchReader> plan(ScanRequest request) {
    return files.plan(request);
  }

  @Override
  public LookupSnapshot forLookups() {
    return new LookupSnapshot(this, this::size, 1, request -> FileLookups.of(files, request));
  }

  @Override
  public ScanPlan<CellReader> planCells(ScanRequest request) {
    return files.planCells(request);
  }
}
