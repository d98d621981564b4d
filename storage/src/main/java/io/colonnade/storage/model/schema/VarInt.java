package io.colonnade.storage.model.schema;

/**
 * Cassandra's variable-length integer: the first byte's leading ones count the bytes that follow,
 * and the remaining bits are the value, most significant first.
 */
public final class VarInt {
  public static final int MAX_SIZE = 9;

  private VarInt() {}

  /** The size of the number that starts with this byte. */
  public static int sizeAt(byte first) {
    return Integer.numberOfLeadingZeros(~(first << 24)) + 1;
  }

  /** The size that {@link #put} gives an unsigned value. */
  public static int sizeOf(long value) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(value | 1);
    return Math.min(MAX_SIZE, (bits + 6) / 7);
  }

  /** The unsigned value at {@code at}. */
  public static long get(byte[] bytes, int at) {
    byte first = bytes[at];
    if (first >= 0) {
      return first;
    }
    int size = sizeAt(first);
    if (size < MAX_SIZE && at + Long.BYTES <= bytes.length) {
      return (BigEndian.getLong(bytes, at) << size) >>> (Long.SIZE - 7 * size);
    }
    long value = first & (0xFF >> size);
    for (int i = 1; i < size; i++) {
      value = (value << 8) | (bytes[at + i] & 0xFF);
    }
    return value;
  }

  /** Writes an unsigned value and returns the offset after it. */
  public static int put(byte[] bytes, int at, long value) {
    if ((value & ~0x7FL) == 0) {
      bytes[at] = (byte) value;
      return at + 1;
    }
    int size = sizeOf(value);
    long rest = value;
    for (int i = size - 1; i > 0; i--) {
      bytes[at + i] = (byte) rest;
      rest >>>= 8;
    }
    bytes[at] = (byte) (rest | (0xFF00 >> (size - 1)));
    return at + size;
  }

  /** The unsigned form of a signed value. */
  public static long zigzag(long signed) {
    return (signed << 1) ^ (signed >> 63);
  }

  public static long unzigzag(long unsigned) {
    return (unsigned >>> 1) ^ -(unsigned & 1);
  }
}
