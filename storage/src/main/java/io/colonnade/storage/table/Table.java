package io.colonnade.storage.table;

import io.colonnade.storage.schema.TableSchema;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A table of any back end, used on the driver. What a back end cannot do it refuses by name. */
public interface Table {
  TableSchema schema();

  /** Where the data is, for messages and plans. Never holds a secret. */
  String location();

  /**
   * The table as it is now. On files, all plans made from the result read the same files, whatever
   * is committed later. A query calls this once.
   */
  default Table pin() {
    return this;
  }

  /** Whether this table was pinned as the latest, and a commit has changed its rows since. */
  default boolean isStale() {
    return false;
  }

  /**
   * If a scan can meet rows that are written while it runs: the identity of the data, which is the
   * same however it was reached.
   */
  default @Nullable UUID liveId() {
    return null;
  }

  /** The instant at which the data was frozen, if it was: the default for judging TTLs. */
  default @Nullable Instant frozenAt() {
    return null;
  }

  /** Columns on which the server can answer {@link ScanRequest#matches} from an index. */
  default Set<String> indexedColumns() {
    return Set.of();
  }

  /** The column that shows each row's write time, if the table's rows are single cells. */
  default @Nullable String timestampColumn() {
    return null;
  }

  /** Whether Thrift may have written columns that this back end cannot read. */
  default boolean hidesThriftColumns() {
    return false;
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

  TableWrite write(WriteRequest request);

  /** Writes tombstones; on a store, in one commit. */
  void delete(Deletion deletion);

  void truncate();
}
