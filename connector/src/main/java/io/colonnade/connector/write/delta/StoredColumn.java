package io.colonnade.connector.write.delta;

import static io.colonnade.storage.table.CellSink.NEVER;
import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;

import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.connector.convert.ValueEncoder;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Values;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongBinaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads one column outside the key from a {@link StoredRow}, and from the row that replaces it. */
final class StoredColumn {
  private final Column column;
  private final boolean multiCell;
  private final DataType shown;
  private final int value;
  private final int writeTime;
  private final int ttl;
  private final int updated;
  private final long readSecond;
  private final @Nullable ValueEncoder encoder;
  private final Values buffer = new Values();

  /** A column whose value is at {@code ordinal} in the stored row. */
  StoredColumn(Column column, int ordinal, RowChanges.Setup setup) {
    this.column = column;
    multiCell = column.type().isMultiCell();
    shown = SparkTypes.toSpark(setup.row().value(column));
    value = ordinal;
    writeTime = ordinal + StoredRow.WRITE_TIME;
    ttl = ordinal + StoredRow.TTL;
    readSecond = setup.readSecond();
    updated =
        setup.statement().assigned().isEmpty() ? -1 : setup.updated().fieldIndex(column.name());
    var rules = new ValueEncoder.Rules(setup.options().zone(), false, true);
    encoder =
        setup.statement().assigns(column) ? ValueEncoder.of(shown, column.type(), rules) : null;
  }

  Column column() {
    return column;
  }

  boolean isStatic() {
    return column.kind() == Column.Kind.STATIC;
  }

  /** The value in an updated row, or null if it would have no cells. */
  byte @Nullable [] newValue(InternalRow row) {
    return encode(row, updated);
  }

  boolean isAbsent(InternalRow row) {
    return isAbsent(row, updated);
  }

  /** Whether the stored value already is this one. */
  boolean holds(InternalRow stored, byte @Nullable [] bytes) {
    try {
      return Arrays.equals(encode(stored, value), bytes);
    } catch (ColonnadeException notWritable) {
      // The new value could be serialized, so it differs.
      return false;
    }
  }

  boolean hasCells(InternalRow stored) {
    return lastWriteTime(stored) != NO_TIMESTAMP;
  }

  /** The latest write time of the column's cells, or the lowest long if it has none. */
  long lastWriteTime(InternalRow stored) {
    if (stored.isNullAt(writeTime)) {
      return NO_TIMESTAMP;
    } else if (!multiCell) {
      return stored.getLong(writeTime);
    }
    ArrayData times = stored.getArray(writeTime);
    long last = NO_TIMESTAMP;
    for (int i = 0; i < times.numElements(); i++) {
      last = times.isNullAt(i) ? last : Math.max(last, times.getLong(i));
    }
    return last;
  }

  /** When the first of the column's cells expires. It must have some. */
  long firstExpiry(InternalRow stored) {
    return expiry(stored, NEVER, Math::min);
  }

  long lastExpiry(InternalRow stored) {
    return expiry(stored, 0, Math::max);
  }

  @Override
  public String toString() {
    return "column " + column.name();
  }

  private long expiry(InternalRow stored, long start, LongBinaryOperator choose) {
    if (!multiCell || stored.isNullAt(ttl)) {
      return expiryAt(stored, ttl);
    }
    ArrayData times = stored.getArray(writeTime);
    ArrayData ttls = stored.getArray(ttl);
    long chosen = start;
    for (int i = 0; i < times.numElements(); i++) {
      // A user type's field without a value has no write time.
      chosen = times.isNullAt(i) ? chosen : choose.applyAsLong(chosen, expiryAt(ttls, i));
    }
    return chosen;
  }

  private long expiryAt(SpecializedGetters ttls, int ordinal) {
    return ttls.isNullAt(ordinal) ? NEVER : readSecond + ttls.getInt(ordinal);
  }

  private byte @Nullable [] encode(InternalRow row, int ordinal) {
    if (isAbsent(row, ordinal)) {
      return null;
    }
    buffer.clear();
    Objects.requireNonNull(encoder).encodePresent(row, ordinal, buffer);
    return buffer.get(0);
  }

  /** A multi-cell value without elements is stored as a null is. */
  private boolean isAbsent(InternalRow row, int ordinal) {
    if (row.isNullAt(ordinal) || !multiCell) {
      return row.isNullAt(ordinal);
    } else if (shown instanceof StructType struct) {
      InternalRow fields = row.getStruct(ordinal, struct.fields().length);
      for (int i = 0; i < fields.numFields(); i++) {
        if (!fields.isNullAt(i)) {
          return false;
        }
      }
      return true;
    }
    return shown instanceof MapType
        ? row.getMap(ordinal).numElements() == 0
        : shown instanceof ArrayType && row.getArray(ordinal).numElements() == 0;
  }
}
