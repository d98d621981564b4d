package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import org.jspecify.annotations.Nullable;

/** A cell, a row marker or a tombstone, exactly as one file stores it. The object is reused. */
public final class StoredItem {
  /** What an item is. */
  public enum Kind {
    CELL,
    ROW_MARKER,
    CELL_TOMBSTONE,
    /** Deletes all cells of a collection or a user type that is not frozen. */
    COLLECTION_TOMBSTONE,
    ROW_TOMBSTONE,
    /** A materialized view's row tombstone, which a later row marker cancels. */
    SHADOWABLE_TOMBSTONE,
    RANGE_TOMBSTONE,
    PARTITION_TOMBSTONE;

    public boolean isTombstone() {
      return this != CELL && this != ROW_MARKER;
    }
  }

  final Values clustering = new Values();
  final Cell cell = new Cell();
  Kind kind = Kind.CELL;
  @Nullable Column column;
  @Nullable Slice range;

  StoredItem() {}

  public Kind kind() {
    return kind;
  }

  /** The row's clustering values. There are none outside rows, and none in the static row. */
  public Values clustering() {
    return clustering;
  }

  /** The column, as the file's header describes it; null if the item belongs to none. */
  public @Nullable Column column() {
    return column;
  }

  /** The item's times. The path and the value are set only for a cell or a cell's tombstone. */
  public Cell cell() {
    return cell;
  }

  /** What a range tombstone covers; null for other items. */
  public @Nullable Slice range() {
    return range;
  }
}
