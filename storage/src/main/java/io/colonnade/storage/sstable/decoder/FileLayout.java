package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TypeChanges;
import io.colonnade.storage.sstable.SerializationHeader;
import java.util.List;

/** How one file's columns map onto the table's. */
public final class FileLayout {
  /**
   * A column as this file stores it.
   *
   * @param slot {@link Slots#NONE} for a column that is gone
   * @param fixedLength of a cell's value, or {@link CqlType#VARIABLE}
   * @param dropTime cells written at or before it are gone
   */
  public record Stored(int slot, boolean multiCell, int fixedLength, long dropTime) {}

  private final boolean staticIsTheRow;
  private final int[] clusteringLengths;
  private final Stored[] statics;
  private final Stored[] regulars;

  /** The header must have been checked against the schema. */
  public FileLayout(TableSchema schema, ColumnSlots slots, SerializationHeader header) {
    staticIsTheRow =
        schema.layout() == TableSchema.Layout.STATIC_COMPACT
            && !(header.clustering().isEmpty() && header.statics().isEmpty());
    clusteringLengths =
        header.clustering().stream().mapToInt(column -> column.type().fixedLength()).toArray();
    Column.Kind staticKind = staticIsTheRow ? Column.Kind.REGULAR : Column.Kind.STATIC;
    statics = map(header.statics(), staticKind, slots);
    regulars = map(staticIsTheRow ? List.of() : header.regulars(), Column.Kind.REGULAR, slots);
  }

  /** A compact table without clustering keeps its one row as the static row, and hides others. */
  public boolean staticIsTheRow() {
    return staticIsTheRow;
  }

  int[] clusteringLengths() {
    return clusteringLengths;
  }

  public Stored[] statics() {
    return statics;
  }

  Stored[] regulars() {
    return regulars;
  }

  private static Stored[] map(List<Column> columns, Column.Kind kind, ColumnSlots slots) {
    return columns.stream()
        .sorted(Column.CELL_ORDER)
        .map(column -> map(column, kind, slots))
        .toArray(Stored[]::new);
  }

  /** A column that no longer fits its name's slot was dropped before the name came back. */
  private static Stored map(Column stored, Column.Kind kind, ColumnSlots slots) {
    CqlType type = stored.type();
    int slot = slots.slot(stored.name());
    boolean fits =
        slot != ColumnSlots.NONE
            && slots.column(slot).kind() == kind
            && TypeChanges.readsAs(type, slots.column(slot).type());
    return new Stored(
        fits ? slot : ColumnSlots.NONE,
        type.isMultiCell(),
        type.fixedLength(),
        slots.dropTime(stored.name()));
  }
}
