package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.CollectionVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.sstable.decoder.ColumnSlots;
import io.colonnade.storage.sstable.decoder.RowCells;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.CounterShards;
import io.colonnade.storage.table.Field;

/** Turns the merged cells of one column into one entry of a vector. */
final class CellAppender {
  private final ColumnSlots slots;
  private final long now;
  private final byte[] total = new byte[Long.BYTES];
  private final Values parts = new Values();
  private final Values frozen = new Values();

  CellAppender(ColumnSlots slots, long now) {
    this.slots = slots;
    this.now = now;
  }

  void append(Field field, RowCells row, int column, Vector vector) {
    int slot = row.slot(column);
    CqlType type = field.type();
    if (!type.isMultiCell()) {
      appendCell(field, slot, row.cell(row.start(column)), vector);
    } else if (vector instanceof CollectionVector collection) {
      appendElements(field, slot, row, column, collection);
    } else {
      appendFrozen(type, slot, row, column, vector);
    }
  }

  private void appendCell(Field field, int slot, Cell cell, Vector vector) {
    if (!cell.isLive(now)) {
      vector.appendNull();
    } else if (field instanceof Field.WriteTime) {
      ((NumberVector) vector).appendLong(cell.timestamp);
    } else if (field instanceof Field.Ttl) {
      if (cell.ttl == CellSink.NO_TTL) {
        vector.appendNull();
      } else {
        ((NumberVector) vector).appendLong(Math.min(Integer.MAX_VALUE, cell.expiry - now));
      }
    } else if (isCounter(slot, cell)) {
      vector.append(total(cell), 0, Long.BYTES);
    } else {
      vector.append(cell.bytes, cell.valueOffset, cell.valueLength);
    }
  }

  private void appendElements(
      Field field, int slot, RowCells row, int column, CollectionVector vector) {
    boolean isMap = field.type() instanceof CqlType.MapOf;
    boolean hasPaths = isMap || field.type() instanceof CqlType.SetOf;
    for (int i = row.start(column); i < row.end(column); i++) {
      Cell cell = row.cell(i);
      if (!cell.isLive(now)) {
        continue;
      }
      if (hasPaths) {
        vector.elements().append(cell.bytes, cell.pathOffset, cell.pathLength);
      }
      if (isMap || !hasPaths) {
        appendCell(field, slot, cell, isMap ? vector.mapValues() : vector.elements());
      }
    }
    vector.endEntry();
  }

  /** A user type, or a collection shown as text, goes through its frozen form. */
  private void appendFrozen(CqlType type, int slot, RowCells row, int column, Vector vector) {
    parts.clear();
    for (int i = row.start(column); i < row.end(column); i++) {
      Cell cell = row.cell(i);
      if (!cell.isLive(now)) {
        continue;
      }
      if (type instanceof CqlType.UserType user) {
        for (int number = fieldNumber(user, cell); parts.size() < number; ) {
          parts.addNull();
        }
      } else if (!(type instanceof CqlType.ListOf)) {
        parts.add(cell.bytes, cell.pathOffset, cell.pathLength);
      }
      if (isCounter(slot, cell)) {
        parts.add(total(cell));
      } else if (!(type instanceof CqlType.SetOf)) {
        parts.add(cell.bytes, cell.valueOffset, cell.valueLength);
      }
    }
    if (parts.size() == 0) {
      vector.appendNull();
      return;
    }
    frozen.clear();
    Parts.join(type, parts, frozen);
    vector.append(frozen.bytes(), 0, frozen.length(0));
  }

  private static int fieldNumber(CqlType.UserType type, Cell cell) {
    int number =
        cell.pathLength == Short.BYTES ? BigEndian.getShort(cell.bytes, cell.pathOffset) : -1;
    if (number < 0 || number >= type.fields().size()) {
      throw new MalformedValueException(type);
    }
    return number;
  }

  private boolean isCounter(int slot, Cell cell) {
    return slots.isCounter(slot) && cell.valueLength > 0;
  }

  private byte[] total(Cell cell) {
    BigEndian.putLong(total, 0, CounterShards.total(cell));
    return total;
  }
}
