package io.colonnade.storage.model.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.UuidText;
import io.colonnade.storage.model.schema.ValueText;
import java.util.Arrays;

/** Holds blobs, text, and values that Spark sees as UTF-8 text, back to back in one array. */
public final class BytesVector extends Vector {
  private final CqlType type;
  private final boolean hasEmptyValue;
  private final boolean formatted;
  private final boolean uuid;
  private byte[] bytes = new byte[256];
  private int[] offsets = new int[INITIAL_CAPACITY + 1];

  BytesVector(CqlType type, boolean formatted) {
    this.type = type;
    this.hasEmptyValue = type instanceof ScalarType scalar && scalar.hasEmptyValue();
    this.formatted = formatted;
    this.uuid = type instanceof ScalarType scalar && scalar.width() == UuidText.BYTES;
  }

  /** The backing array; adding a value may replace it. */
  public byte[] bytes() {
    return bytes;
  }

  public int offset(int index) {
    return offsets[index];
  }

  public int length(int index) {
    return offsets[index + 1] - offsets[index];
  }

  @Override
  public void append(byte[] source, int offset, int length) {
    if (length < 0 || (length == 0 && !hasEmptyValue)) {
      appendNull();
    } else if (!formatted) {
      appendBytes(source, offset, length);
    } else if (uuid && length == UuidText.BYTES) {
      int at = add(UuidText.CHARS);
      UuidText.format(source, offset, bytes, at);
    } else {
      byte[] text = ValueText.format(type, source, offset, length).getBytes(UTF_8);
      appendBytes(text, 0, text.length);
    }
  }

  /** Adds a value that is already in this vector's form. */
  public void appendBytes(byte[] source, int offset, int length) {
    int at = add(length);
    System.arraycopy(source, offset, bytes, at, length);
  }

  @Override
  public void appendNull() {
    add(0);
    setNull(size - 1);
  }

  @Override
  public long bytesUsed() {
    return super.bytesUsed() + offsets[size];
  }

  private int add(int length) {
    reserve(1);
    int at = offsets[size];
    if (length > bytes.length - at) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(at, length), bytes.length * 2));
    }
    offsets[++size] = at + length;
    return at;
  }

  @Override
  void appendValueFrom(Vector source, int index) {
    BytesVector from = (BytesVector) source;
    appendBytes(from.bytes, from.offset(index), from.length(index));
  }

  @Override
  void grow(int capacity) {
    offsets = Arrays.copyOf(offsets, capacity + 1);
  }
}
