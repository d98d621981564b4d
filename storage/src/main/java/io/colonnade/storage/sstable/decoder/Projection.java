package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.Field;
import java.util.Arrays;
import java.util.List;

/**
 * Where each field of a scan comes from. A block of {@link PlainRows} holds the clustering columns,
 * then the regular columns that are read. These are its block columns, numbered from 0.
 */
public final class Projection {
  /** The time that a reader of raw cells passes. At it, only rows that never expire are plain. */
  public static final long RAW = CellSink.NEVER - 1;

  private final List<Field> fields;
  private final List<Column> clustering;
  private final long now;
  private final int[] sources;
  private final int[] fieldBlockColumns;
  private final int[] slotBlockColumns;
  private int blockColumns;
  private int lastSlot = ColumnSlots.NONE;
  private boolean allowsPlain;
  private boolean readsWriteTimes;

  public Projection(TableSchema schema, ColumnSlots slots, List<Field> fields, long now) {
    this.fields = fields;
    this.clustering = schema.clustering();
    this.now = now;
    sources = new int[fields.size()];
    fieldBlockColumns = new int[fields.size()];
    slotBlockColumns = new int[slots.count()];
    Arrays.fill(slotBlockColumns, ColumnSlots.NONE);
    blockColumns = clustering.size();
    allowsPlain =
        blockColumns <= RowCursor.VALUES_PER_HEADER
            && schema.role() != TableSchema.Role.STRICT_VIEW
            && switch (schema.layout()) {
              case CQL -> true;
              case DENSE, SUPER -> now != RAW;
              case STATIC_COMPACT -> false;
            };
    for (int i = 0; i < sources.length; i++) {
      Column column = fields.get(i).column();
      if (column == null) {
        continue;
      }
      sources[i] =
          column.isPrimaryKey()
              ? schema.columns(column.kind()).indexOf(column)
              : slots.slot(column.name());
      if (sources[i] < 0) {
        throw new IllegalArgumentException(schema.qualifiedName() + " lacks " + column);
      }
      allowsPlain &= column.isPrimaryKey() || !slots.isCounter(sources[i]);
      fieldBlockColumns[i] =
          column.kind() == Column.Kind.REGULAR
              ? addBlockColumn(fields.get(i), column, sources[i])
              : sources[i];
    }
  }

  public List<Field> fields() {
    return fields;
  }

  public List<Column> clustering() {
    return clustering;
  }

  /** The second at which TTLs are judged. */
  public long now() {
    return now;
  }

  /** A field's place in the partition key or the clustering, or else its slot. */
  public int source(int field) {
    return sources[field];
  }

  /** The last regular slot that is read. */
  public int lastSlot() {
    return lastSlot;
  }

  public boolean allowsPlain() {
    return allowsPlain;
  }

  boolean readsWriteTimes() {
    return readsWriteTimes;
  }

  /** How many columns a block holds. */
  public int blockColumns() {
    return blockColumns;
  }

  public int blockColumnOfField(int field) {
    return fieldBlockColumns[field];
  }

  /** A slot's block column, or {@link ColumnSlots#NONE} if it is not read. */
  int blockColumnOfSlot(int slot) {
    return slot == ColumnSlots.NONE ? ColumnSlots.NONE : slotBlockColumns[slot];
  }

  private boolean isCollection(Field field) {
    return now != RAW
        && field instanceof Field.Value
        && !field.shape().asText()
        && !(field.type() instanceof CqlType.UserType);
  }

  private int addBlockColumn(Field field, Column column, int slot) {
    lastSlot = Math.max(lastSlot, slot);
    readsWriteTimes |= field instanceof Field.WriteTime;
    allowsPlain &=
        !(field instanceof Field.Ttl) && (!column.type().isMultiCell() || isCollection(field));
    if (slotBlockColumns[slot] == ColumnSlots.NONE) {
      slotBlockColumns[slot] = blockColumns++;
    }
    return slotBlockColumns[slot];
  }
}
