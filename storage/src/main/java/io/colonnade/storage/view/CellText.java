package io.colonnade.storage.view;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import java.nio.charset.StandardCharsets;

/** A cell's name and value as text. Not thread-safe. */
final class CellText {
  private final Values value = new Values();

  /**
   * The name of a cell of a multi-cell column: {@code map['key']}, {@code set['element']}, {@code
   * address.city}, or a list with the time UUID that places the cell in it.
   */
  static String elementName(Column column, Cell cell) {
    if (column.type() instanceof CqlType.UserType user) {
      return column.name() + "." + user.fieldName(field(user, cell));
    }
    CqlType pathType = Parts.pathType(column.type());
    String path = ValueText.literal(pathType, cell.bytes, cell.pathOffset, cell.pathLength);
    return column.name() + "[" + path + "]";
  }

  /** The type of what a cell holds: for a multi-cell column, that of an element or a field. */
  static CqlType valueType(Column column, Cell cell) {
    CqlType type = column.type();
    if (!type.isMultiCell()) {
      return type;
    } else if (type instanceof CqlType.UserType user) {
      return Parts.typeOf(type, field(user, cell));
    }
    return Parts.typeOf(type, type instanceof CqlType.MapOf ? 1 : 0);
  }

  /** Adds the value's text to a row. A set keeps its element in the path. */
  void addValue(Column column, Cell cell, Values row) {
    CqlType type = valueType(column, cell);
    if (column.type() instanceof CqlType.SetOf set && !set.frozen()) {
      add(type, cell.bytes, cell.pathOffset, cell.pathLength, row);
    } else {
      value.clear();
      LiveCells.addValue(cell, type == ScalarType.COUNTER, value);
      add(type, value.bytes(), 0, value.length(0), row);
    }
  }

  private static int field(CqlType.UserType type, Cell cell) {
    int field =
        cell.pathLength == Short.BYTES ? BigEndian.getShort(cell.bytes, cell.pathOffset) : -1;
    if (field < 0 || field >= type.fields().size()) {
      throw new MalformedValueException(type);
    }
    return field;
  }

  private static void add(CqlType type, byte[] bytes, int offset, int length, Values row) {
    if (type == ScalarType.TEXT || type == ScalarType.ASCII) {
      row.add(bytes, offset, length);
    } else if (length == 0 && !(type instanceof ScalarType scalar && scalar.hasEmptyValue())) {
      row.addNull();
    } else {
      row.add(ValueText.format(type, bytes, offset, length).getBytes(StandardCharsets.UTF_8));
    }
  }
}
