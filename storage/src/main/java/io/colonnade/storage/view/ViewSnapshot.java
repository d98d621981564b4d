package io.colonnade.storage.view;

import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.TableChanged;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** A snapshot of a stored table, as one of its views shows it. */
record ViewSnapshot(TableView table, TableSnapshot stored) implements TableSnapshot {
  ViewSnapshot {
    // A view translates whole rows, so it depends on every stored column.
    TableChanged.requireColumns(stored, table.stored.schema(), table.stored.schema().columns());
  }

  @Override
  public Instant ttlInstant() {
    return stored.ttlInstant();
  }

  @Override
  public boolean isStale() {
    return stored.isStale();
  }

  @Override
  public BooleanSupplier staleness() {
    return stored.staleness();
  }

  @Override
  public SizeEstimate size() {
    return table.resize(stored.size());
  }

  @Override
  public ScanPlan<BatchReader> plan(ScanRequest request) {
    return table.plan(stored, request);
  }

  @Override
  public ScanPlan<CellReader> planCells(ScanRequest request) {
    throw new UnsupportedOperationException("Raw cells are read from the stored table");
  }
}
