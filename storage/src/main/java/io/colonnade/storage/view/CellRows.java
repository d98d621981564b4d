package io.colonnade.storage.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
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
  private final CellText text = new CellText();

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
    row.add(column.type().isMultiCell() ? elementName(column, cell) : names.get(column.name()));
    if (readsValue) {
      text.addValue(column, cell, row);
    } else {
      row.addNull();
    }
    boolean isCounter = CellText.valueType(column, cell) == ScalarType.COUNTER;
    rows.add(row, isCounter ? null : cell);
  }

  @Override
  public void endRow() {
    listSize = 0;
  }

  @Override
  public void endPartition() {}

  private byte[] elementName(Column column, Cell cell) {
    if (!(column.type() instanceof CqlType.ListOf)) {
      return CellText.elementName(column, cell).getBytes(UTF_8);
    }
    listSize = column.name().equals(list) ? listSize + 1 : 1;
    list = column.name();
    return (list + "[" + (listSize - 1) + "]").getBytes(UTF_8);
  }
}
