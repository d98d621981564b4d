package io.colonnade.storage.sstable.bulk;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.ValueOrder;
import io.colonnade.storage.model.schema.Values;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Splits the values written to a multi-cell column at one timestamp into cells, sorted by path. */
final class CollectionCells {
  /** The time from 1582, when a timeuuid's clock starts, to 1970, in units of 100 ns. */
  private static final long UUID_EPOCH = 0x01B21DD213814000L;

  private static final int UUID_BYTES = 16;

  /**
   * Shared by all writers, so that lists with the same timestamp are concatenated and not
   * interleaved.
   */
  private static final AtomicLong NEXT_LIST_TIME = new AtomicLong();

  private final Column column;
  private final CqlType pathType;
  private final Parts parts;
  private final Values cells = new Values();
  private final IndexSort sort = new IndexSort(this::comparePaths);
  private final long listNode = (ThreadLocalRandom.current().nextLong() >>> 2) | Long.MIN_VALUE;
  private int[] order = new int[16];
  private int[] ttls = new int[16];

  /** These are all zero. Paths are few and mostly sorted, so the comparator alone orders them. */
  private long[] sortKeys = new long[16];

  private int size;

  CollectionCells(Column column) {
    this.column = column;
    CqlType type = column.type();
    parts = new Parts(type);
    pathType = Parts.pathType(type);
  }

  /**
   * Compares two cells of one write that have the same timestamp. A null wins, then the longer TTL,
   * then the greater bytes.
   */
  static int compareTied(
      int aTtl, byte[] a, int aAt, int aLength, int bTtl, byte[] b, int bAt, int bLength) {
    if (aLength < 0 || bLength < 0) {
      return Boolean.compare(aLength < 0, bLength < 0);
    }
    return aTtl != bTtl
        ? Integer.compare(aTtl, bTtl)
        : Arrays.compareUnsigned(a, aAt, aAt + aLength, b, bAt, bAt + bLength);
  }

  void clear() {
    cells.clear();
    size = 0;
  }

  /** Adds the elements of a value in its frozen form. */
  void add(byte[] value, int offset, int length, int ttl) {
    CqlType type = column.type();
    parts.reset(value, offset, length);
    long listTime =
        type instanceof CqlType.ListOf ? reserveListTimes(BigEndian.getInt(value, offset)) : 0;
    while (parts.next()) {
      if (type instanceof CqlType.UserType) {
        if (parts.length() < 0) {
          continue;
        }
        cells.addShort(parts.index());
      } else if (type instanceof CqlType.ListOf) {
        addListPath(listTime + parts.index());
      }
      if (parts.length() < 0) {
        throw new ColonnadeException(
            "Cannot write column " + column.name() + ": a collection cannot hold a null");
      }
      cells.add(value, parts.offset(), parts.length());
      if (type instanceof CqlType.SetOf) {
        cells.reserve(0);
      }
      if (cells.size() % 2 == 0) {
        endElement(ttl);
      }
    }
  }

  /** Orders the elements, and keeps the winner of each path. */
  void sort() {
    sort.sort(sortKeys, order, 0, size);
    int kept = 0;
    for (int i = 0; i < size; i++) {
      if (kept == 0 || comparePaths(order[kept - 1], order[i]) != 0) {
        order[kept++] = order[i];
      } else if (beats(order[i], order[kept - 1])) {
        order[kept - 1] = order[i];
      }
    }
    size = kept;
  }

  int size() {
    return size;
  }

  /** The number of the element at this place in the order. */
  int get(int index) {
    return order[index];
  }

  int ttl(int element) {
    return ttls[element];
  }

  /** Element n has its path at 2n and its value at 2n + 1. */
  Values pathsAndValues() {
    return cells;
  }

  private static long reserveListTimes(int count) {
    long now = System.currentTimeMillis() * 10_000 + UUID_EPOCH;
    if (NEXT_LIST_TIME.get() < now) {
      NEXT_LIST_TIME.accumulateAndGet(now, Math::max);
    }
    return NEXT_LIST_TIME.getAndAdd(count);
  }

  private void addListPath(long time) {
    int at = cells.reserve(UUID_BYTES);
    long high = (time << 32) | ((time >>> 16) & 0xFFFF0000L) | 0x1000 | (time >>> 48);
    BigEndian.putLong(cells.bytes(), at, high);
    BigEndian.putLong(cells.bytes(), at + Long.BYTES, listNode);
  }

  private void endElement(int ttl) {
    if (size == order.length) {
      order = Arrays.copyOf(order, size * 2);
      ttls = Arrays.copyOf(ttls, size * 2);
      sortKeys = new long[size * 2];
    }
    order[size] = size;
    ttls[size++] = ttl;
  }

  private int comparePaths(int a, int b) {
    return ValueOrder.compare(pathType, cells, 2 * a, cells, 2 * b);
  }

  private boolean beats(int a, int b) {
    byte[] bytes = cells.bytes();
    return compareTied(
            ttls[a],
            bytes,
            cells.offset(2 * a + 1),
            cells.length(2 * a + 1),
            ttls[b],
            bytes,
            cells.offset(2 * b + 1),
            cells.length(2 * b + 1))
        > 0;
  }
}
