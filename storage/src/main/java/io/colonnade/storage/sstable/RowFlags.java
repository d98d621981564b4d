package io.colonnade.storage.sstable;

/**
 * The flag bytes of Data.db. A partition is its key, its deletion, a static row if the header has
 * static columns, rows and range markers in clustering order, and {@link #END_OF_PARTITION}.
 *
 * <pre>
 * row:    flags [extended] clustering size previousSize [timestamp [ttl expiry]] [deletion]
 *         [missingColumns] columns
 * marker: flags kind uint16(values) clustering size previousSize deletion [deletion]
 * column: cell, or if multi-cell: [deletion] count cells
 * cell:   flags [timestamp] [expiry] [ttl] [path] [value]
 * </pre>
 *
 * Sizes and counts are vints, and times are vints above the header's minimums. A size counts what
 * follows it.
 */
public final class RowFlags {
  public static final int END_OF_PARTITION = 0x01;
  public static final int IS_MARKER = 0x02;
  public static final int HAS_TIMESTAMP = 0x04;
  public static final int HAS_TTL = 0x08;
  public static final int HAS_DELETION = 0x10;
  public static final int HAS_ALL_COLUMNS = 0x20;
  public static final int HAS_COLUMN_DELETIONS = 0x40;
  public static final int HAS_EXTENDED_FLAGS = 0x80;

  public static final int EXTENDED_IS_STATIC = 0x01;

  /** In a materialized view, the row's deletion is shadowable: a later row marker cancels it. */
  public static final int EXTENDED_IS_SHADOWABLE = 0x02;

  /** ScyllaDB's flag for a shadowable deletion, which it stores after any ordinary one. */
  public static final int EXTENDED_HAS_SHADOWABLE = 0x80;

  public static final int CELL_IS_DELETED = 0x01;
  public static final int CELL_IS_EXPIRING = 0x02;
  public static final int CELL_IS_EMPTY = 0x04;
  public static final int CELL_USES_ROW_TIMESTAMP = 0x08;
  public static final int CELL_USES_ROW_TTL = 0x10;

  /** From this many columns on, a row lists column numbers instead of a bitmap of missing ones. */
  public static final int BITMAP_COLUMNS = 64;

  /** A marker's kind: whether it ends a range, starts one or both, and on which side it lies. */
  public static final int END_BEFORE = 0;

  public static final int START_BEFORE = 1;
  public static final int BOUNDARY_BEFORE = 2;
  public static final int BOUNDARY_AFTER = 5;
  public static final int END_AFTER = 6;
  public static final int START_AFTER = 7;

  private RowFlags() {}
}
