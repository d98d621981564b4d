package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.TableSchema;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A table as one query reads it. Its columns, its files and the instant at which TTLs are evaluated
 * are fixed, whatever is committed later. A cluster has no versions, so its rows can still change.
 */
public interface TableSnapshot {
  /** The table that was pinned. */
  Table table();

  /** The definition at the time of pinning, which may be newer than that of {@link #table}. */
  default TableSchema schema() {
    return table().schema();
  }

  /**
   * The instant at which TTLs are evaluated: when a backup was taken, if that is known, and
   * otherwise when the table was pinned.
   */
  Instant ttlInstant();

  /** Whether a commit has changed a store's rows since its latest version was pinned here. */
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
   * The columns that the server masks for the current role. The server filters, groups and orders
   * by the unmasked values, so nothing may be pushed down on them.
   */
  default Set<String> maskedColumns() {
    return Set.of();
  }

  /** The size of the whole table, from metadata alone. */
  SizeEstimate size();

  /** The exact number of rows, if metadata alone proves it. */
  default OptionalLong recordedRows() {
    return OptionalLong.empty();
  }

  ScanPlan<BatchReader> plan(ScanRequest request);

  /** This snapshot for a join that looks up its keys, or null if it can only be scanned. */
  default @Nullable LookupSnapshot forLookups() {
    return null;
  }

  /**
   * Plans a read of raw cells. Versions are merged and deleted data is left out, but tombstones and
   * expired cells are kept. It reads every column and ignores the request's fields.
   */
  ScanPlan<CellReader> planCells(ScanRequest request);

  /** Like {@link #planCells}, for a reader that needs neither row markers nor deletions. */
  default ScanPlan<CellReader> planLiveCells(ScanRequest request) {
    return planCells(request);
  }

  /** The current time in whole seconds, which is the resolution of TTLs. */
  static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS);
  }
}
