package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.TableSchema;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table of any back end, used on the driver. An unsupported operation is refused with its cause.
 */
public interface Table {
  TableSchema schema();

  /** Where the data is, for messages and plans. Never holds a secret. */
  String location();

  /** Fixes the table's current state for planning. A query calls this once. */
  TableSnapshot pin();

  /** Presents a snapshot of the stored table as this table. Only a view changes it. */
  default TableSnapshot show(TableSnapshot stored) {
    return stored;
  }

  /**
   * Distinguishes this table from another of the same name, even after its files are moved. A
   * server's table has the same id live and in its backups. Null if the source records no id.
   */
  default @Nullable UUID id() {
    return liveId();
  }

  /**
   * Returns this table fixed at its current version, so that an overwrite of it fails if another
   * commit comes in between.
   */
  default Table pinForWrite() {
    return this;
  }

  /**
   * Identifies the data of a table whose scans can see concurrent writes, as on a cluster, and is
   * null for any other. A materialized view has its base table's, since writes to the base change
   * it.
   */
  default @Nullable UUID liveId() {
    return null;
  }

  /** The column that shows each row's write time, if the table's rows are single cells. */
  default @Nullable String timestampColumn() {
    return null;
  }

  /** Whether Thrift may have written columns that this back end cannot read. */
  default boolean hidesThriftColumns() {
    return false;
  }

  /** Whether scans cannot give the write times and TTLs of multi-cell columns. */
  default boolean hidesElementTimes() {
    return false;
  }

  TableWrite write(WriteRequest request);

  /** Writes tombstones. A store writes them in one commit. */
  void delete(Deletion deletion);

  void truncate();
}
