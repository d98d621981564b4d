package io.colonnade.storage.model.vector;

import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.CqlType.Struct;
import io.colonnade.storage.model.schema.ScalarType;
import java.util.Arrays;

/** The values of one column in a batch. */
public abstract sealed class Vector permits NumberVector, BytesVector, DecimalVector, NestedVector {
  static final int INITIAL_CAPACITY = 16;

  int size;
  private boolean[] nulls = new boolean[INITIAL_CAPACITY];
  private int nullCount;

  /** An empty vector for values of this type. */
  public static Vector of(CqlType type, Shape shape) {
    if (shape.asText()) {
      return shape.serialized()
          ? new BytesVector(ScalarType.BLOB, false)
          : new BytesVector(type, true);
    }
    if (type instanceof ScalarType scalar) {
      return switch (scalar) {
        case ASCII, TEXT, BLOB, EMPTY -> new BytesVector(type, false);
        case UUID, TIMEUUID, LEXICAL_UUID, INET, DURATION -> new BytesVector(type, true);
        case DECIMAL, VARINT -> new DecimalVector(scalar);
        default -> new NumberVector((ScalarType) type);
      };
    }
    return type instanceof Struct struct
        ? new StructVector(struct, shape)
        : new CollectionVector(type, shape);
  }

  /**
   * Adds a serialized value, or a null if the length is negative. A counter must be its 8-byte
   * total, and a multi-cell value must be in its frozen form.
   *
   * @throws UnrepresentableValueException if the column's Spark type cannot hold the value
   */
  public abstract void append(byte[] source, int offset, int length);

  /** Adds a copy of an entry of a vector that has the same type and shape. */
  public final void appendFrom(Vector source, int index) {
    if (source.isNull(index)) {
      appendNull();
    } else {
      appendValueFrom(source, index);
    }
  }

  /** Adds copies of the entries at the first {@code count} indexes. */
  public void appendFrom(Vector source, int[] indexes, int count) {
    for (int i = 0; i < count; i++) {
      appendFrom(source, indexes[i]);
    }
  }

  /** Adds copies of the entries from one index up to another. */
  public void appendRange(Vector source, int from, int to) {
    for (int i = from; i < to; i++) {
      appendFrom(source, i);
    }
  }

  public void appendNull() {
    reserve(1);
    setNull(size++);
  }

  public final int size() {
    return size;
  }

  public final boolean isNull(int index) {
    return nulls[index];
  }

  public final int nullCount() {
    return nullCount;
  }

  /** Marks an entry as null. Room for it must have been reserved. */
  final void setNull(int index) {
    if (!nulls[index]) {
      nulls[index] = true;
      nullCount++;
    }
  }

  /** Copies the null flags of a range of {@code source} to the reserved entries after the last. */
  final void copyNulls(Vector source, int from, int to) {
    for (int i = from; source.nullCount > 0 && i < to; i++) {
      if (source.nulls[i]) {
        setNull(size + i - from);
      }
    }
  }

  /** Makes room for more entries, so that adding them replaces no array. */
  public final void reserve(int more) {
    if (size + more > nulls.length) {
      int capacity = Math.max(size + more, nulls.length * 2);
      nulls = Arrays.copyOf(nulls, capacity);
      grow(capacity);
    }
  }

  public void clear() {
    if (nullCount > 0) {
      Arrays.fill(nulls, false);
      nullCount = 0;
    }
    size = 0;
  }

  /** Roughly the memory that the entries take. */
  public long bytesUsed() {
    return (long) Long.BYTES * size;
  }

  static long bytesUsed(Vector[] vectors) {
    long bytes = 0;
    for (Vector vector : vectors) {
      bytes += vector.bytesUsed();
    }
    return bytes;
  }

  abstract void appendValueFrom(Vector source, int index);

  abstract void grow(int capacity);
}
