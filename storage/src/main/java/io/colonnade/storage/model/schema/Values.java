package io.colonnade.storage.model.schema;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A list of serialized CQL values in one reusable buffer, such as a row, a clustering or the parts
 * of a key. A method that receives one must {@link #copy} it in order to keep it.
 */
public final class Values implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The length of a null. */
  public static final int NULL = -1;

  private byte[] bytes = new byte[32];
  private int[] offsets = new int[4];
  private int[] lengths = new int[4];
  private int size;
  private int used;

  public static Values of(byte[]... values) {
    Values result = new Values();
    for (byte[] value : values) {
      result.add(value);
    }
    return result;
  }

  public int size() {
    return size;
  }

  /** The buffer that offsets refer to. Adding a value may replace it. */
  public byte[] bytes() {
    return bytes;
  }

  public int offset(int index) {
    return offsets[index];
  }

  public int length(int index) {
    return lengths[index];
  }

  public boolean isNull(int index) {
    return lengths[index] < 0;
  }

  public boolean allNull(int[] indexes) {
    for (int index : indexes) {
      if (!isNull(index)) {
        return false;
      }
    }
    return true;
  }

  /** A copy of one value. */
  public byte @Nullable [] get(int index) {
    return isNull(index)
        ? null
        : Arrays.copyOfRange(bytes, offsets[index], offsets[index] + lengths[index]);
  }

  /** The total size of all values in bytes. */
  public int byteSize() {
    return used;
  }

  public void clear() {
    size = 0;
    used = 0;
  }

  /** Keeps only the first {@code count} values. */
  public void truncate(int count) {
    if (count < size) {
      used = offsets[count];
      size = count;
    }
  }

  public void addNull() {
    reserve(0);
    lengths[size - 1] = NULL;
  }

  public void add(byte @Nullable [] value) {
    if (value == null) {
      addNull();
    } else {
      add(value, 0, value.length);
    }
  }

  /** Adds a copy of a value, or a null if the length is negative. */
  public void add(byte[] source, int offset, int length) {
    if (length < 0) {
      addNull();
    } else {
      int at = reserve(length);
      System.arraycopy(source, offset, bytes, at, length);
    }
  }

  public void addShort(int number) {
    int at = reserve(Short.BYTES);
    BigEndian.putShort(bytes, at, number);
  }

  public void addInt(int number) {
    int at = reserve(Integer.BYTES);
    BigEndian.putInt(bytes, at, number);
  }

  public void addLong(long number) {
    int at = reserve(Long.BYTES);
    BigEndian.putLong(bytes, at, number);
  }

  public void addAll(Values other) {
    for (int i = 0; i < other.size; i++) {
      add(other.bytes, other.offsets[i], other.lengths[i]);
    }
  }

  /** Adds a value for the caller to fill, and returns its offset in {@link #bytes}. */
  public int reserve(int length) {
    if (size == offsets.length) {
      offsets = Arrays.copyOf(offsets, size * 2);
      lengths = Arrays.copyOf(lengths, size * 2);
    }
    if (length > bytes.length - used) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(used, length), bytes.length * 2));
    }
    int at = used;
    offsets[size] = at;
    lengths[size++] = length;
    used += length;
    return at;
  }

  /** Replaces the content with that of another. */
  public void set(Values other) {
    clear();
    addAll(other);
  }

  public Values copy() {
    Values copy = new Values();
    copy.set(this);
    return copy;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Values that
        && Arrays.equals(lengths, 0, size, that.lengths, 0, that.size)
        && Arrays.equals(bytes, 0, used, that.bytes, 0, that.used);
  }

  @Override
  public int hashCode() {
    int hash = size;
    for (int i = 0; i < used; i++) {
      hash = 31 * hash + bytes[i];
    }
    return hash;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < size; i++) {
      byte[] value = get(i);
      text.add(value == null ? "null" : "0x" + HexFormat.of().formatHex(value));
    }
    return text.toString();
  }
}
