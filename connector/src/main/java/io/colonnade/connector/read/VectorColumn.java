package io.colonnade.connector.read;

import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.CollectionVector;
import io.colonnade.storage.model.vector.DecimalVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.StructVector;
import io.colonnade.storage.model.vector.Vector;
import java.util.Arrays;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A view of one batch's vector for Spark. One class serves all types, so that every call from
 * Spark's generated code has a single target and is inlined.
 */
final class VectorColumn extends ColumnVector {
  /** Marks the end of {@link #entries}, which may be longer than the batch. */
  static final int END = -1;

  private static final long[] NO_NUMBERS = {};
  private static final VectorColumn[] NO_CHILDREN = {};

  private final Vector vector;
  private final boolean hasNull;
  private final long[] numbers;
  private final VectorColumn[] children;

  /** Each row's index in the vector, if the vector holds one value for a whole run of rows. */
  private final int @Nullable [] entries;

  /** The rows of a run share one string, so an operator sees at once that the key is the same. */
  private @Nullable UTF8String runText;

  private int runOfText = END;

  private VectorColumn(
      DataType type, Vector vector, int @Nullable [] entries, VectorColumn... children) {
    super(type);
    this.vector = vector;
    this.entries = entries;
    this.children = children;
    hasNull = vector.nullCount() > 0;
    numbers = vector instanceof NumberVector values ? values.values() : NO_NUMBERS;
  }

  static VectorColumn of(DataType type, Vector vector, int @Nullable [] entries) {
    if (vector instanceof StructVector struct) {
      StructField[] fields = ((StructType) type).fields();
      VectorColumn[] children = new VectorColumn[struct.childCount()];
      Arrays.setAll(children, i -> of(fields[i].dataType(), struct.child(i), entries));
      return new VectorColumn(type, vector, entries, children);
    }
    if (!(vector instanceof CollectionVector collection)) {
      return new VectorColumn(type, vector, entries, NO_CHILDREN);
    }
    if (type instanceof MapType map) {
      VectorColumn keys = of(map.keyType(), collection.elements(), null);
      return new VectorColumn(
          type, vector, entries, keys, of(map.valueType(), collection.mapValues(), null));
    }
    return new VectorColumn(
        type, vector, entries, of(((ArrayType) type).elementType(), collection.elements(), null));
  }

  /** Each row's run, or null if the vector has a value for each row. */
  int @Nullable [] runs() {
    return entries;
  }

  @Override
  public boolean hasNull() {
    return hasNull;
  }

  @Override
  public int numNulls() {
    if (entries == null || !hasNull) {
      return vector.nullCount();
    }
    return (int)
        Arrays.stream(entries).takeWhile(entry -> entry != END).filter(vector::isNull).count();
  }

  @Override
  public boolean isNullAt(int row) {
    return hasNull && vector.isNull(entry(row));
  }

  @Override
  public boolean getBoolean(int row) {
    return getLong(row) != 0;
  }

  @Override
  public byte getByte(int row) {
    return (byte) getLong(row);
  }

  @Override
  public short getShort(int row) {
    return (short) getLong(row);
  }

  @Override
  public int getInt(int row) {
    return (int) getLong(row);
  }

  @Override
  public long getLong(int row) {
    return numbers[entry(row)];
  }

  @Override
  public float getFloat(int row) {
    return (float) getDouble(row);
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(getLong(row));
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    return isNullAt(row)
        ? null
        : Decimal.apply(((DecimalVector) vector).get(entry(row)), precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    if (entries == null) {
      return text(row);
    } else if (entries[row] != runOfText) {
      runOfText = entries[row];
      runText = text(runOfText);
    }
    return runText;
  }

  private @Nullable UTF8String text(int entry) {
    BytesVector text = (BytesVector) vector;
    return hasNull && text.isNull(entry)
        ? null
        : UTF8String.fromBytes(text.bytes(), text.offset(entry), text.length(entry));
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    BytesVector blobs = (BytesVector) vector;
    int entry = entry(row);
    int from = blobs.offset(entry);
    return isNullAt(row)
        ? null
        : Arrays.copyOfRange(blobs.bytes(), from, from + blobs.length(entry));
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    CollectionVector lists = (CollectionVector) vector;
    int entry = entry(row);
    return isNullAt(row)
        ? null
        : new ColumnarArray(children[0], lists.offset(entry), lists.length(entry));
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    CollectionVector maps = (CollectionVector) vector;
    int entry = entry(row);
    return isNullAt(row)
        ? null
        : new ColumnarMap(children[0], children[1], maps.offset(entry), maps.length(entry));
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return children[ordinal];
  }

  @Override
  public void close() {}

  private int entry(int row) {
    return entries == null ? row : entries[row];
  }
}
