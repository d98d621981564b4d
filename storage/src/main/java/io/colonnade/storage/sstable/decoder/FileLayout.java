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
   * @param header its name and type in the file's header
   * @param slot {@link Slots#NONE} for a column that is gone
   * @param fixedLength of a cell's value, or {@link CqlType#VARIABLE}
   * @param dropTime cells written at or before it are gone
   */
  public record Stored(
      Column header, int slot, boolean multiCell, int fixedLength, long dropTime) {}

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

  /**
   * Whether this is a compact table without clustering, whose one visible row is the static row.
   */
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

  /** If the type does not fit the slot of its name, the column was dropped and the name reused. */
  private static Stored map(Column stored, Column.Kind kind, ColumnSlots slots) {
    CqlType type = stored.type();
    int slot = slots.slot(stored.name());
    boolean fits =
        slot != ColumnSlots.NONE
            && slots.column(slot).kind() == kind
            && TypeChanges.readsAs(type, slots.column(slot).type());
    return new Stored(
        stored,
        fits ? slot : ColumnSlots.NONE,
        type.isMultiCell(),
        type.fixedLength(),
        slots.dropTime(stored.name()));
  }
}
