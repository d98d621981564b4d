package io.colonnade.storage.model.schema;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes big-endian numbers in byte arrays. Each access compiles to one instruction. */
public final class BigEndian {
  private static final VarHandle SHORT = view(short[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);

  private BigEndian() {}

  public static short getShort(byte[] bytes, int at) {
    return (short) SHORT.get(bytes, at);
  }

  public static int getUnsignedShort(byte[] bytes, int at) {
    return getShort(bytes, at) & 0xFFFF;
  }

  public static int getInt(byte[] bytes, int at) {
    return (int) INT.get(bytes, at);
  }

  public static long getLong(byte[] bytes, int at) {
    return (long) LONG.get(bytes, at);
  }

  /** A two's-complement number of 1, 2, 4 or 8 bytes. */
  public static long getSigned(byte[] bytes, int at, int width) {
    if (width == 8) {
      return getLong(bytes, at);
    }
    if (width == 4) {
      return getInt(bytes, at);
    }
    return width == 2 ? getShort(bytes, at) : bytes[at];
  }

  public static void putShort(byte[] bytes, int at, int value) {
    SHORT.set(bytes, at, (short) value);
  }

  public static void putInt(byte[] bytes, int at, int value) {
    INT.set(bytes, at, value);
  }

  public static void putLong(byte[] bytes, int at, long value) {
    LONG.set(bytes, at, value);
  }

  /** Like {@code System.arraycopy}, but faster for values of 4 and 8 bytes. */
  public static void copy(byte[] source, int from, byte[] target, int to, int length) {
    if (length == Long.BYTES) {
      putLong(target, to, getLong(source, from));
    } else if (length == Integer.BYTES) {
      putInt(target, to, getInt(source, from));
    } else {
      System.arraycopy(source, from, target, to, length);
    }
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.BIG_ENDIAN);
  }
}
