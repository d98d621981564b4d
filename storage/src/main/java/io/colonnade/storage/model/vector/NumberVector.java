package io.colonnade.storage.model.vector;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.ScalarType;
import java.util.Arrays;

/**
 * Holds fixed-width values, each in a long, so that decoders and operators need only one loop.
 * Integers are unchanged, booleans are 0 or 1, timestamps are microseconds, dates are days since
 * 1970, times are nanoseconds, and floats and doubles are the bits of a double. The long of a null
 * is undefined.
 */
public final class NumberVector extends Vector {
  private static final long MAX_MILLIS = Long.MAX_VALUE / 1000;

  private final ScalarType type;
  private final int width;
  private long[] values = new long[INITIAL_CAPACITY];

  public NumberVector(ScalarType type) {
    this.type = type;
    this.width = type == ScalarType.COUNTER ? Long.BYTES : type.width();
  }

  public ScalarType type() {
    return type;
  }

  public boolean isFloating() {
    return type == ScalarType.FLOAT || type == ScalarType.DOUBLE;
  }

  /** The backing array; {@link #reserve} may replace it. */
  public long[] values() {
    return values;
  }

  public long getLong(int index) {
    return values[index];
  }

  public double getDouble(int index) {
    return Double.longBitsToDouble(values[index]);
  }

  /** Adds a value that is already in this vector's form. */
  public void appendLong(long value) {
    reserve(1);
    values[size++] = value;
  }

  @Override
  public void append(byte[] source, int offset, int length) {
    if (length <= 0) {
      appendNull();
    } else if (length != width) {
      throw new MalformedValueException(type);
    } else {
      reserve(1);
      values[size] = BigEndian.getSigned(source, offset, width);
      adoptSerialized(1);
    }
  }

  /**
   * Converts and adds the entries that the caller wrote after the last one in {@link #values}. Each
   * must be its serialized bytes read as a signed number, or zero if it is marked null.
   */
  public void adoptSerialized(int count) {
    long[] array = values;
    int end = size + count;
    switch (type) {
      case TIMESTAMP, LEGACY_DATE -> {
        for (int i = size; i < end; i++) {
          long millis = array[i];
          if (millis > MAX_MILLIS || millis < -MAX_MILLIS) {
            throw new UnrepresentableValueException("timestamp of " + millis + " ms", "timestamp");
          }
          array[i] = millis * 1000;
        }
      }
      case DATE -> {
        for (int i = size; i < end; i++) {
          array[i] = (int) array[i] ^ Integer.MIN_VALUE;
        }
      }
      case FLOAT -> {
        for (int i = size; i < end; i++) {
          array[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) array[i]));
        }
      }
      case BOOLEAN -> {
        for (int i = size; i < end; i++) {
          array[i] = array[i] == 0 ? 0 : 1;
        }
      }
      default -> {}
    }
    size = end;
  }

  @Override
  public void appendFrom(Vector source, int[] indexes, int count) {
    reserve(count);
    long[] from = ((NumberVector) source).values;
    for (int i = 0; i < count; i++) {
      values[size + i] = from[indexes[i]];
    }
    for (int i = 0; source.nullCount() > 0 && i < count; i++) {
      if (source.isNull(indexes[i])) {
        setNull(size + i);
      }
    }
    size += count;
  }

  @Override
  public void appendRange(Vector source, int from, int to) {
    if (from < to) {
      reserve(to - from);
      System.arraycopy(((NumberVector) source).values, from, values, size, to - from);
      copyNulls(source, from, to);
      size += to - from;
    }
  }

  @Override
  void appendValueFrom(Vector source, int index) {
    appendLong(((NumberVector) source).values[index]);
  }

  @Override
  void grow(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }
}
