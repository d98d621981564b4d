package io.colonnade.jobs.ingest.formats;

import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * UTF-8 text within an array. One instance is pointed at line after line, or cell after cell, since
 * making a string of each would cost more than parsing it.
 */
public final class TextSpan implements Comparable<TextSpan> {
  private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  private static final long MIXER = 0x9E37_79B9_7F4A_7C15L;

  private byte[] bytes = {};
  private int start;
  private int end;

  public static TextSpan of(String text) {
    return new TextSpan().set(text);
  }

  public TextSpan set(String text) {
    byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
    return set(encoded, 0, encoded.length);
  }

  TextSpan set(byte[] array, int from, int to) {
    // Storing a reference costs a garbage collector's barrier.
    if (bytes != array) {
      bytes = array;
    }
    start = from;
    end = to;
    return this;
  }

  /** Points at a cell of a record. */
  public TextSpan set(List<String> cells, int column) {
    return cells instanceof CsvCells csv && csv.pointAt(column, this)
        ? this
        : set(cells.get(column));
  }

  /** The same text in an array of its own. */
  public TextSpan copy() {
    return new TextSpan().set(Arrays.copyOfRange(bytes, start, end), 0, end - start);
  }

  public byte[] bytes() {
    return bytes;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** Eight bytes of the text from an index of the array on, the first of them lowest. */
  public long word(int at) {
    return load(Objects.checkIndex(at, end - Long.BYTES + 1));
  }

  /** Unlike a {@code VarHandle}, this is fast before the optimising compiler has got to it. */
  private long load(int at) {
    long word = Platform.getLong(bytes, (long) Platform.BYTE_ARRAY_OFFSET + at);
    return LITTLE_ENDIAN ? word : Long.reverseBytes(word);
  }

  /** The first index of the array, from {@code from} on, with an ASCII character; or the end. */
  public int find(char wanted, int from) {
    return findBelow(1, wanted, from);
  }

  /** The first CR or LF, or the end. */
  int findLineEnd(int from) {
    int at = findBelow('\r' + 1, '\0', from);
    while (at < end && bytes[at] != '\n' && bytes[at] != '\r') {
      at = findBelow('\r' + 1, '\0', at + 1);
    }
    return at;
  }

  /** The first byte whose XOR with {@code mask} is below {@code bound}, tested eight at a time. */
  private int findBelow(int bound, char mask, int from) {
    long masks = mask * EACH_BYTE;
    long bounds = bound * EACH_BYTE;
    int at = from;
    for (int last = Math.min(end - 1, bytes.length - Long.BYTES); at <= last; at += Long.BYTES) {
      long word = load(at) ^ masks;
      // The first such byte is the first to borrow, which sets its top bit.
      long found = (word - bounds) & ~word & (EACH_BYTE << 7);
      if (found != 0) {
        return Math.min(end, at + (Long.numberOfTrailingZeros(found) >>> 3));
      }
    }
    while (at < end && ((bytes[at] & 0xFF) ^ mask) >= bound) {
      at++;
    }
    return Math.min(at, end);
  }

  /** The number that the bytes between two indexes spell, or -1. There may be nine at most. */
  public int digits(int from, int to) {
    int value = 0;
    for (int at = from; at < to; at++) {
      int digit = bytes[at] - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = 10 * value + digit;
    }
    return value;
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof TextSpan other
        && Arrays.equals(bytes, start, end, other.bytes, other.start, other.end);
  }

  @Override
  public int hashCode() {
    long hash = 0;
    int at = start;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ load(at)) * MIXER, Integer.SIZE);
    }
    for (; at < end; at++) {
      hash = 31 * hash + bytes[at];
    }
    return Long.hashCode(hash * MIXER);
  }

  @Override
  public int compareTo(TextSpan other) {
    return Arrays.compare(bytes, start, end, other.bytes, other.start, other.end);
  }

  @Override
  public String toString() {
    return decode(start, end);
  }

  String decode(int from, int to) {
    return new String(bytes, from, to - from, StandardCharsets.UTF_8);
  }
}
