package io.colonnade.storage.sstable;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.VarInt;

/** Big-endian reads at a movable position, through a window. Reading past the end is damage. */
abstract class ByteInput implements AutoCloseable {
  byte[] window = new byte[0];
  long windowStart;
  int windowLength;

  private final long length;
  private long position;

  ByteInput(long length) {
    this.length = length;
  }

  /** Moves the window so that it holds this position, which is inside the file. */
  abstract void fill(long at);

  abstract ColonnadeException damaged(String what);

  @Override
  public abstract void close();

  final long length() {
    return length;
  }

  final long position() {
    return position;
  }

  final long remaining() {
    return length - position;
  }

  final ByteInput seek(long to) {
    if (to < 0 || to > length) {
      throw damaged("position " + to + " is outside its " + length + " bytes");
    }
    position = to;
    return this;
  }

  final void skip(long count) {
    require(count);
    position += count;
  }

  /** Checks that so many bytes remain, before anything is allocated for them. */
  final void require(long count) {
    if (count < 0 || count > remaining()) {
      throw damaged("it ends before the " + Long.toUnsignedString(count) + " bytes expected here");
    }
  }

  final int readByte() {
    int at = windowOffset();
    position++;
    return window[at] & 0xFF;
  }

  final int readShort() {
    return (int) readUnsigned(Short.BYTES);
  }

  final int readInt() {
    return (int) readUnsigned(Integer.BYTES);
  }

  final long readLong() {
    return readUnsigned(Long.BYTES);
  }

  final long readUnsigned(int width) {
    return append(0, width);
  }

  final long readSigned(int width) {
    return append((byte) readByte(), width - 1);
  }

  final long readVarInt() {
    int first = readByte();
    int size = VarInt.sizeAt((byte) first);
    return append(first & (0xFF >> size), size - 1);
  }

  /** Reads a vint that counts items of at least one byte each, so it cannot exceed what remains. */
  final int readCount(int limit) {
    long count = readVarInt();
    require(count);
    if (count > limit) {
      throw damaged("a size of " + count + " is past the limit of " + limit);
    }
    return (int) count;
  }

  final byte[] readBytes(int count) {
    require(count);
    byte[] bytes = new byte[count];
    read(bytes, 0, count);
    return bytes;
  }

  final void read(byte[] target, int offset, int count) {
    for (int done = 0; done < count; ) {
      int at = windowOffset();
      int step = Math.min(count - done, windowLength - at);
      System.arraycopy(window, at, target, offset + done, step);
      position += step;
      done += step;
    }
  }

  private long append(long leading, int count) {
    long value = leading;
    for (int i = 0; i < count; i++) {
      value = (value << 8) | readByte();
    }
    return value;
  }

  private int windowOffset() {
    if (position < windowStart || position - windowStart >= windowLength) {
      require(1);
      fill(position);
    }
    return (int) (position - windowStart);
  }
}
