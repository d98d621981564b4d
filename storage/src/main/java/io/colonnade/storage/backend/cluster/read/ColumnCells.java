package io.colonnade.storage.backend.cluster.read;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.Field;
import java.util.function.Consumer;

/** Rebuilds one column's cells from its value, its write times and its TTLs in a row. */
final class ColumnCells {
  /**
   * List paths are version 1 UUIDs. CQL does not return them, so they are made from the element's
   * index.
   */
  private static final long TIMEUUID_VERSION = 0x1000;

  private static final long TIMEUUID_VARIANT = Long.MIN_VALUE;

  private final Column column;
  private final int value;

  /** The indexes of the write time and TTL selectors, or -1 if the server cannot return them. */
  private final int writeTime;

  private final int ttl;
  private final Parts parts;
  private final Parts writeTimes = new Parts(new CqlType.ListOf(ScalarType.BIGINT, true));
  private final Parts ttls = new Parts(new CqlType.ListOf(ScalarType.INT, true));
  private final Values element = new Values();
  private final Cell cell = new Cell();

  ColumnCells(Selection selection, Column column) {
    this.column = column;
    value = selection.indexOf(new Field.Value(column));
    writeTime = selection.indexOf(new Field.WriteTime(column));
    ttl = selection.indexOf(new Field.Ttl(column));
    parts = new Parts(column.type());
  }

  Column column() {
    return column;
  }

  boolean hasTimes() {
    return writeTime >= 0;
  }

  boolean isPresent(PageCursor row) {
    return row.length(value) >= 0;
  }

  /**
   * Visits the column's cells. Cells whose times are unknown get the given timestamp and expiry.
   *
   * @param now the second from which the row's TTLs count
   */
  void forEach(PageCursor row, long now, long timestamp, long expiry, Consumer<Cell> visitor) {
    if (!isPresent(row)) {
      return;
    }
    byte[] bytes = row.bytes();
    cell.timestamp = timestamp;
    setExpiry(expiry, now);
    if (!column.type().isMultiCell()) {
      if (hasTimes()) {
        setTimes(bytes, row.offset(writeTime), row.offset(ttl), row.length(ttl), now);
      }
      cell.bytes = bytes;
      cell.valueOffset = row.offset(value);
      cell.valueLength = row.length(value);
      visitor.accept(cell);
      return;
    }
    parts.reset(bytes, row.offset(value), row.length(value));
    if (hasTimes()) {
      writeTimes.reset(bytes, row.offset(writeTime), Math.max(0, row.length(writeTime)));
      ttls.reset(bytes, row.offset(ttl), Math.max(0, row.length(ttl)));
    }
    while (parts.next()) {
      readElement(bytes);
      boolean timed = hasTimes() && writeTimes.next();
      int ttlLength = hasTimes() && ttls.next() ? ttls.length() : Values.NULL;
      // A user type has no cell for a null field.
      if (cell.valueLength >= 0) {
        if (timed) {
          setTimes(bytes, writeTimes.offset(), ttls.offset(), ttlLength, now);
        }
        visitor.accept(cell);
      }
    }
  }

  private void readElement(byte[] bytes) {
    CqlType type = column.type();
    element.clear();
    if (type instanceof CqlType.ListOf) {
      int at = element.reserve(2 * Long.BYTES);
      BigEndian.putLong(element.bytes(), at, (long) parts.index() << 32 | TIMEUUID_VERSION);
      BigEndian.putLong(element.bytes(), at + Long.BYTES, TIMEUUID_VARIANT);
    } else if (type instanceof CqlType.UserType) {
      element.addShort(parts.index());
    } else {
      element.add(bytes, parts.offset(), parts.length());
    }
    if (type instanceof CqlType.MapOf) {
      parts.next();
    }
    element.add(bytes, parts.offset(), type instanceof CqlType.SetOf ? 0 : parts.length());
    cell.bytes = element.bytes();
    cell.pathOffset = element.offset(0);
    cell.pathLength = element.length(0);
    cell.valueOffset = element.offset(1);
    cell.valueLength = element.length(1);
  }

  private void setTimes(byte[] bytes, int writeTimeAt, int ttlAt, int ttlLength, long now) {
    cell.timestamp = BigEndian.getLong(bytes, writeTimeAt);
    setExpiry(ttlLength <= 0 ? CellSink.NEVER : now + BigEndian.getInt(bytes, ttlAt), now);
  }

  private void setExpiry(long expiry, long now) {
    cell.expiry = expiry;
    cell.ttl = expiry == CellSink.NEVER ? CellSink.NO_TTL : (int) (expiry - now);
  }
}
