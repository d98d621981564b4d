package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.Field;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where each field of a scan comes from. For the plain path, every clustering column and every
 * regular column that is read has a lane: a place for its cells in a block of rows.
 */
public final class Projection {
  /** The time of a reader of raw cells, at which only rows that never expire are plain. */
  public static final long RAW = CellSink.NEVER - 1;

  private final List<Field> fields;
  private final List<Column> clustering;
  private final long now;
  private final int[] sources;
  private final int[] fieldLanes;
  private final int[] slotLanes;
  private int lanes;
  private int lastSlot = ColumnSlots.NONE;
  private boolean allowsPlain;
  private boolean readsWriteTimes;

  public Projection(TableSchema schema, ColumnSlots slots, List<Field> fields, long now) {
    this.fields = fields;
    this.clustering = schema.clustering();
    this.now = now;
    sources = new int[fields.size()];
    fieldLanes = new int[fields.size()];
    slotLanes = new int[slots.count()];
    Arrays.fill(slotLanes, ColumnSlots.NONE);
    lanes = clustering.size();
    allowsPlain =
        lanes <= RowCursor.VALUES_PER_HEADER
            && schema.role() != TableSchema.Role.STRICT_VIEW
            && switch (schema.layout()) {
              case CQL -> true;
              case DENSE, SUPER -> now != RAW;
              case STATIC_COMPACT -> false;
            };
    for (int i = 0; i < sources.length; i++) {
      Column column = columnOf(fields.get(i));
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
      fieldLanes[i] =
          column.kind() == Column.Kind.REGULAR
              ? lane(fields.get(i), column, sources[i])
              : sources[i];
    }
  }

  /** The column that a field reads, or null for the token. */
  public static @Nullable Column columnOf(Field field) {
    if (field instanceof Field.Value value) {
      return value.column();
    } else if (field instanceof Field.WriteTime writeTime) {
      return writeTime.column();
    }
    return field instanceof Field.Ttl ttl ? ttl.column() : null;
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

  /** The clustering columns' lanes come first. */
  public int lanes() {
    return lanes;
  }

  public int laneOfField(int field) {
    return fieldLanes[field];
  }

  /** The lane of a slot, or {@link Slots#NONE} if it is not read. */
  int laneOfSlot(int slot) {
    return slot == ColumnSlots.NONE ? ColumnSlots.NONE : slotLanes[slot];
  }

  private boolean isCollection(Field field) {
    return now != RAW
        && field instanceof Field.Value
        && !field.shape().asText()
        && !(field.type() instanceof CqlType.UserType);
  }

  private int lane(Field field, Column column, int slot) {
    lastSlot = Math.max(lastSlot, slot);
    readsWriteTimes |= field instanceof Field.WriteTime;
    allowsPlain &=
        !(field instanceof Field.Ttl) && (!column.type().isMultiCell() || isCollection(field));
    if (slotLanes[slot] == ColumnSlots.NONE) {
      slotLanes[slot] = lanes++;
    }
    return slotLanes[slot];
  }
}
