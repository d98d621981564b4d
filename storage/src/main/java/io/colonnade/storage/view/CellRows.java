package io.colonnade.storage.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import java.util.HashMap;
import java.util.Map;

/**
 * One row for each live cell. A cell of a multi-cell column is named as CQL selects it: {@code
 * map['key']}, {@code set['element']}, {@code list[0]} or {@code address.city}.
 */
final class CellRows extends LiveCells {
  private final RowBatcher rows;
  private final long now;
  private final boolean readsValue;
  private final int clusteringColumns;
  private final Map<String, byte[]> names = new HashMap<>();
  private final Values row = new Values();
  private final Values value = new Values();

  /** The list whose cells came last in this row, and how many of them were live. */
  private String list = "";

  private int listSize;

  CellRows(TableSchema stored, boolean readsValue, RowBatcher rows, long now) {
    this.rows = rows;
    this.now = now;
    this.readsValue = readsValue;
    clusteringColumns = stored.clustering().size();
    stored.columns().forEach(column -> names.put(column.name(), column.name().getBytes(UTF_8)));
  }

  @Override
  public void startPartition(byte[] key, int keyLength, long deletionTimestamp, long deletedAt) {
    rows.startPartition(key, keyLength);
  }

  @Override
  public void cell(Column column, Cell cell) {
    if (!cell.isLive(now) || column.equals(Column.HIDDEN_VALUE)) {
      return;
    }
    row.set(clustering);
    while (row.size() < clusteringColumns) {
      row.addNull();
    }
    CqlType type = column.type();
    if (type.isMultiCell()) {
      type = addElementName(column, cell);
    } else {
      row.add(names.get(column.name()));
    }
    boolean isCounter = type == ScalarType.COUNTER;
    if (!readsValue) {
      row.addNull();
    } else if (column.type() instanceof CqlType.SetOf set && !set.frozen()) {
      addText(type, cell.bytes, cell.pathOffset, cell.pathLength);
    } else {
      value.clear();
      addValue(cell, isCounter, value);
      addText(type, value.bytes(), 0, value.length(0));
    }
    rows.add(row, isCounter ? null : cell);
  }

  @Override
  public void endRow() {
    listSize = 0;
  }

  @Override
  public void endPartition() {}

  /** Returns the type of the element. */
  private CqlType addElementName(Column column, Cell cell) {
    CqlType type = column.type();
    String selector;
    int part = type instanceof CqlType.MapOf ? 1 : 0;
    if (type instanceof CqlType.UserType user) {
      part = cell.pathLength == Short.BYTES ? BigEndian.getShort(cell.bytes, cell.pathOffset) : -1;
      if (part < 0 || part >= user.fields().size()) {
        throw new MalformedValueException(type);
      }
      selector = "." + user.fieldName(part);
    } else if (type instanceof CqlType.ListOf) {
      listSize = column.name().equals(list) ? listSize + 1 : 1;
      list = column.name();
      selector = "[" + (listSize - 1) + "]";
    } else {
      CqlType keys = Parts.typeOf(type, 0);
      selector = "[" + ValueText.literal(keys, cell.bytes, cell.pathOffset, cell.pathLength) + "]";
    }
    row.add((column.name() + selector).getBytes(UTF_8));
    return Parts.typeOf(type, part);
  }

  private void addText(CqlType type, byte[] bytes, int offset, int length) {
    if (type == ScalarType.TEXT || type == ScalarType.ASCII) {
      row.add(bytes, offset, length);
    } else if (length == 0 && !(type instanceof ScalarType scalar && scalar.hasEmptyValue())) {
      row.addNull();
    } else {
      row.add(ValueText.format(type, bytes, offset, length).getBytes(UTF_8));
    }
  }
}
