package io.colonnade.storage.testing;

import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.util.Set;

/** A table as a role without UNMASK would see it, if column v had a mask. */
public record MaskedSnapshot(TableSnapshot clear) implements TableSnapshot {
  @Override
  public Set<String> maskedColumns() {
    return Set.of("v");
  }

  @Override
  public Table table() {
    return clear.table();
  }

  @Override
  public Instant ttlInstant() {
    return clear.ttlInstant();
  }

  @Override
  public SizeEstimate size() {
    return clear.size();
  }

  @Override
  public ScanPlan<BatchReader> plan(ScanRequest request) {
    return clear.plan(request);
  }

  @Override
  public ScanPlan<CellReader> planCells(ScanRequest request) {
    return clear.planCells(request);
  }
}
