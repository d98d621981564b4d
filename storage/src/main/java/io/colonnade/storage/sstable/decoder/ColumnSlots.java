package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellSink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each static and regular column of a table a slot: its number in the order of cells, which
 * is the same in all files.
 */
public final class ColumnSlots {
  public static final int NONE = -1;

  private final TableSchema.Role role;
  private final Column[] columns;
  private final CqlType[] pathTypes;
  private final boolean[] counters;
  private final Map<String, Integer> byName = new HashMap<>();
  private final Map<String, Long> dropTimes = new HashMap<>();

  public ColumnSlots(TableSchema schema) {
    role = schema.role();
    List<Column> stored = new ArrayList<>(schema.columns());
    stored.removeIf(Column::isPrimaryKey);
    if (schema.hasHiddenValue()) {
      stored.add(Column.HIDDEN_VALUE);
    }
    stored.sort(Column.CELL_ORDER);
    columns = stored.toArray(Column[]::new);
    pathTypes = new CqlType[columns.length];
    counters = new boolean[columns.length];
    for (int slot = 0; slot < columns.length; slot++) {
      CqlType type = columns[slot].type();
      byName.put(columns[slot].name(), slot);
      pathTypes[slot] = type.isMultiCell() ? Parts.pathType(type) : ScalarType.EMPTY;
      counters[slot] =
          (type instanceof CqlType.MapOf map ? map.value() : type) == ScalarType.COUNTER;
    }
    for (TableSchema.Dropped dropped : schema.dropped()) {
      dropTimes.merge(dropped.column().name(), dropped.timestamp(), Math::max);
    }
  }

  public TableSchema.Role role() {
    return role;
  }

  int count() {
    return columns.length;
  }

  public Column column(int slot) {
    return columns[slot];
  }

  /** The slot of the column with this name, or {@link #NONE}. */
  int slot(String name) {
    return byName.getOrDefault(name, NONE);
  }

  /** The type that orders the cells of a multi-cell column. */
  public CqlType pathType(int slot) {
    return pathTypes[slot];
  }

  public boolean isCounter(int slot) {
    return counters[slot];
  }

  /** When a column of this name was last dropped, or {@link CellSink#NO_TIMESTAMP}. */
  long dropTime(String name) {
    return dropTimes.getOrDefault(name, CellSink.NO_TIMESTAMP);
  }
}
