package io.colonnade.storage.sstable.bulk;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.schema.VarInt;
import java.util.Arrays;

/**
 * Stores rows in pages of bytes. A record is its TTL as a vint, an int64 timestamp if rows have
 * their own, and for each value a vint of its length plus one, followed by its bytes. A record
 * never spans pages. Its address is the page's number and an offset.
 */
final class RowArena {
  /** Pages are small enough that G1 does not treat them as humongous objects. */
  private static final int PAGE_BITS = 18;

  private static final int PAGE_BYTES = 1 << PAGE_BITS;

  /** The size of the largest int as a vint. */
  private static final int MAX_INT_BYTES = 5;

  private final int[] fields;
  private final boolean timestamps;
  private byte[][] pages = new byte[16][];
  private int pageCount;
  private int used = PAGE_BYTES;
  private long bytesUsed;

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from removing the loads of prefetch.
  private int prefetched;

  /**
   * An empty arena.
   *
   * @param fields which values of a row to keep, in the order in which views show them
   */
  RowArena(int[] fields, boolean timestamps) {
    this.fields = fields.clone();
    this.timestamps = timestamps;
  }

  /** Copies a row and returns its address. */
  int add(Values row, long timestamp, int ttl) {
    // An upper bound, which saves a pass over the values.
    int size = row.byteSize() + Long.BYTES + (fields.length + 1) * MAX_INT_BYTES;
    if (size > PAGE_BYTES - used) {
      addPage(Math.max(size, PAGE_BYTES));
    }
    byte[] page = pages[pageCount - 1];
    int address = ((pageCount - 1) << PAGE_BITS) | used;
    int at = VarInt.put(page, used, ttl);
    if (timestamps) {
      BigEndian.putLong(page, at, timestamp);
      at += Long.BYTES;
    }
    for (int field : fields) {
      int length = row.length(field);
      at = VarInt.put(page, at, length + 1L);
      if (length > 0) {
        BigEndian.copy(row.bytes(), row.offset(field), page, at, length);
        at += length;
      }
    }
    used = at;
    return address;
  }

  /**
   * Touches several rows so that their cache misses overlap, instead of stalling one after another.
   */
  void prefetch(int[] addresses, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += pages[addresses[i] >>> PAGE_BITS][addresses[i] & (PAGE_BYTES - 1)];
    }
    prefetched = sum;
  }

  long bytesUsed() {
    return bytesUsed;
  }

  View newView() {
    return new View();
  }

  private void addPage(int size) {
    if (pageCount == pages.length) {
      pages = Arrays.copyOf(pages, pageCount * 2);
    }
    pages[pageCount++] = new byte[size];
    bytesUsed += size;
    used = 0;
  }

  /**
   * A view of one row in place. Its fields are accessed directly because they are read for every
   * cell.
   */
  final class View {
    final int[] offsets = new int[fields.length];
    final int[] lengths = new int[fields.length];
    byte[] bytes = new byte[0];
    int ttl;

    /**
     * Decides between duplicates: the row's own timestamp, or else its address, which grows with
     * each arrival.
     */
    long rank;

    /** Moves to a row and locates its first {@code count} values. */
    void moveTo(int address, int count) {
      byte[] page = pages[address >>> PAGE_BITS];
      int at = address & (PAGE_BYTES - 1);
      bytes = page;
      ttl = (int) VarInt.get(page, at);
      at += page[at] >= 0 ? 1 : VarInt.sizeAt(page[at]);
      rank = timestamps ? BigEndian.getLong(page, at) : address;
      at += timestamps ? Long.BYTES : 0;
      for (int i = 0; i < count; i++) {
        int length = (int) VarInt.get(page, at) - 1;
        at += page[at] >= 0 ? 1 : VarInt.sizeAt(page[at]);
        offsets[i] = at;
        lengths[i] = length;
        at += Math.max(0, length);
      }
    }

    void moveTo(int address) {
      moveTo(address, offsets.length);
    }
  }
}
