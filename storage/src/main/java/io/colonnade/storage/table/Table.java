package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.TableSchema;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A table of any back end, used on the driver. What a back end cannot do it refuses by name. */
public interface Table {
  TableSchema schema();

  /** Where the data is, for messages and plans. Never holds a secret. */
  String location();

  /** The table as it is now, for planning. A query calls this once. */
  TableSnapshot pin();

  /** What this table shows of a snapshot of the stored table. Only a view shows something else. */
  default TableSnapshot show(TableSnapshot stored) {
    return stored;
  }

  /**
   * What tells this table from another of the same name, wherever its files are moved. A server's
   * table has the same id live and in its backups. Null if the source does not tell.
   */
  default @Nullable UUID id() {
    return liveId();
  }

  /** This table, such that an overwrite of it fails if another commit comes after this call. */
  default Table pinForWrite() {
    return this;
  }

  /**
   * If a scan can meet rows that are written while it runs: the identity of the data, which is the
   * same however it was reached.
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

  TableWrite write(WriteRequest request);

  /** Writes tombstones; on a store, in one commit. */
  void delete(Deletion deletion);

  void truncate();
}
