package io.colonnade.storage.sstable;

import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.VarInt;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.CRC32;

/** A growing buffer that writes numbers as SSTables lay them out. */
public final class ByteOutput {
  private byte[] bytes = new byte[256];
  private int size;

  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  /** Removes the first bytes. */
  public void discard(int count) {
    size -= count;
    System.arraycopy(bytes, count, bytes, 0, size);
  }

  /** Adds bytes for the caller to fill, and returns their offset. */
  public int reserve(int length) {
    makeRoom(length);
    size += length;
    return size - length;
  }

  public void putByte(int value) {
    makeRoom(1);
    bytes[size++] = (byte) value;
  }

  public void putInt(int value) {
    int at = reserve(Integer.BYTES);
    BigEndian.putInt(bytes, at, value);
  }

  public void putLong(long value) {
    int at = reserve(Long.BYTES);
    BigEndian.putLong(bytes, at, value);
  }

  public void putDouble(double value) {
    putLong(Double.doubleToLongBits(value));
  }

  public void putVarInt(long unsigned) {
    makeRoom(VarInt.MAX_SIZE);
    size = VarInt.put(bytes, size, unsigned);
  }

  public void put(byte[] source, int offset, int length) {
    int at = reserve(length);
    BigEndian.copy(source, offset, bytes, at, length);
  }

  public void put(byte[] source) {
    put(source, 0, source.length);
  }

  public void put(ByteOutput other) {
    put(other.bytes, 0, other.size);
  }

  public void putWithShortLength(byte[] source, int offset, int length) {
    int at = reserve(Short.BYTES);
    BigEndian.putShort(bytes, at, length);
    put(source, offset, length);
  }

  public void putWithVarIntLength(byte[] source, int offset, int length) {
    putVarInt(length);
    put(source, offset, length);
  }

  /** ASCII text as {@code DataOutput.writeUTF} writes it. */
  public void putUtf(String text) {
    putWithShortLength(text.getBytes(UTF_8), 0, text.length());
  }

  /** Adds a deletion without deltas, as outside rows: int32 seconds, then the int64 timestamp. */
  public void putDeletion(long timestamp, long deletedAt) {
    putInt(timestamp == NO_TIMESTAMP ? Integer.MAX_VALUE : (int) deletedAt);
    putLong(timestamp);
  }

  /** Adds the CRC32 of everything from {@code start} on. */
  public void putChecksum(int start) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes, start, size - start);
    putInt((int) checksum.getValue());
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  public void drainTo(OutputStream stream) throws IOException {
    stream.write(bytes, 0, size);
    size = 0;
  }

  private void makeRoom(int length) {
    if (length > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, length), bytes.length * 2));
    }
  }
}
