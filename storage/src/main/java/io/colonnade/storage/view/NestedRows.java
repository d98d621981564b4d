package io.colonnade.storage.view;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.ValueOrder;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import org.jspecify.annotations.Nullable;

/** One row for each key that has live columns, which it holds as a serialized map. */
final class NestedRows extends FamilyColumns {
  /** A row is copied several times on its way to Spark, which must hold it whole. */
  static final int MAX_BYTES = 128 << 20;

  private final CqlType.MapOf rowType;
  private final CqlType.MapOf columnsType;
  private final boolean wanted;
  private final Values fields = new Values();

  /** Alternating names and columns, of the row or of its current super column. */
  private final Values columns = new Values();

  /** Alternating super names and maps. If {@link #columns} is not empty, its super name is last. */
  private final Values superColumns = new Values();

  private final Values row = new Values();
  private boolean live;

  NestedRows(FamilyLayout layout, Column map, RowBatcher rows, long now) {
    super(layout, rows, now);
    rowType = (CqlType.MapOf) map.type();
    columnsType = hasSuperName ? (CqlType.MapOf) rowType.value() : rowType;
    wanted = rows.reads(map);
  }

  @Override
  void column(Values values, @Nullable Cell times) {
    live = true;
    if (!wanted) {
      return;
    }
    if (hasSuperName && (columns.size() == 0 || !isInLastSuperColumn(values))) {
      endSuperColumn();
      addName(rowType.key(), values, 0, superColumns);
    }
    int value = values.size() - 1;
    addName(columnsType.key(), values, value - 1, columns);
    fields.clear();
    fields.add(values.bytes(), values.offset(value), values.length(value));
    if (times != null) {
      fields.addLong(times.timestamp);
    }
    Parts.join(columnsType.value(), fields, columns);
    if ((long) columns.byteSize() + superColumns.byteSize() > MAX_BYTES) {
      throw refusal("its columns take more than " + (MAX_BYTES >> 20) + " MiB");
    }
  }

  @Override
  public void endPartition() {
    super.endPartition();
    if (!live) {
      return;
    }
    if (hasSuperName) {
      endSuperColumn();
    }
    row.clear();
    Parts.join(rowType, hasSuperName ? superColumns : columns, row);
    rows.add(row, null);
    columns.clear();
    superColumns.clear();
    live = false;
  }

  private boolean isInLastSuperColumn(Values values) {
    int last = superColumns.size() - 1;
    return ValueOrder.compare(
            rowType.key(),
            superColumns.bytes(),
            superColumns.offset(last),
            superColumns.length(last),
            values.bytes(),
            values.offset(0),
            values.length(0))
        == 0;
  }

  private void endSuperColumn() {
    if (columns.size() > 0) {
      Parts.join(columnsType, columns, superColumns);
      columns.clear();
    }
  }

  private void addName(CqlType type, Values values, int index, Values target) {
    int length = values.length(index);
    if (length < 0 || (length == 0 && !(type instanceof ScalarType s && s.hasEmptyValue()))) {
      throw refusal("one of its names reads as null, which no map can have as a key");
    }
    target.add(values.bytes(), values.offset(index), length);
  }

  private ColonnadeException refusal(String reason) {
    return new ColonnadeException(
        "Cannot nest the row of %s: %s. Read it in the flat form"
            .formatted(rows.describePartition(), reason));
  }
}
