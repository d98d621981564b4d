package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.TableSchema;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * A table as one query reads it: its columns, its files and the instant at which TTLs are judged
 * are fixed, whatever is committed later. A cluster has no versions, so its rows can still change.
 */
public interface TableSnapshot {
  /** The table that was pinned. */
  Table table();

  /** The definition at the time of pinning, which may be newer than that of {@link #table}. */
  default TableSchema schema() {
    return table().schema();
  }

  /** When a backup was taken, if it tells; otherwise when the table was pinned. */
  Instant ttlInstant();

  /** Whether this was the latest version of a store's table, and a commit has changed its rows. */
  default boolean isStale() {
    return false;
  }

  /** Answers {@link #isStale} for a caller that must not keep the whole snapshot in memory. */
  default BooleanSupplier staleness() {
    return this::isStale;
  }

  /** Columns on which the server can answer {@link ScanRequest#matches} from an index. */
  default Set<String> indexedColumns() {
    return Set.of();
  }

  /**
   * Columns whose values the server masks for the role that reads. It filters, groups and orders by
   * the clear values, so nothing may be pushed on these.
   */
  default Set<String> maskedColumns() {
    return Set.of();
  }

  /** The size of the whole table, from metadata alone. */
  SizeEstimate size();

  ScanPlan<BatchReader> plan(ScanRequest request);

  /**
   * Plans a read of raw cells: merged, with what a deletion hides left out, but with tombstones and
   * expired cells kept. It reads every column and ignores the request's fields.
   */
  ScanPlan<CellReader> planCells(ScanRequest request);

  /** As {@link #planCells}, for a reader that needs neither row markers nor deletions. */
  default ScanPlan<CellReader> planLiveCells(ScanRequest request) {
    return planCells(request);
  }

  /** The present, in the whole seconds that TTLs count in. */
  static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS);
  }
}
