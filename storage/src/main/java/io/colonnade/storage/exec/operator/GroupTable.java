package io.colonnade.storage.exec.operator;

import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Vector;
import java.util.Arrays;

/**
 * A hash table that numbers groups in the order in which they appear. The caller builds a key one
 * value at a time and then looks it up. Each value is a null flag, followed by a long or by a
 * length and bytes.
 */
final class GroupTable {
  static final int ABSENT = -1;

  /** Every hash is negative. */
  private static final int UNHASHED = 0;

  private byte[] key = new byte[64];
  private int keyLength;
  private int hash;

  private byte[] keys = new byte[1024];
  private int[] offsets = new int[65];
  private int[] hashes = new int[64];
  private int size;

  /**
   * An open-addressing table that is at most half full. A slot is a group's number plus one, or
   * zero.
   */
  private int[] slots = new int[128];

  int size() {
    return size;
  }

  int keyLength() {
    return keyLength;
  }

  /** Truncates the key to an earlier length. */
  void cutKey(int length) {
    keyLength = length;
  }

  void addNull() {
    int at = extend(1);
    key[at] = 0;
  }

  void addLong(long value) {
    int at = extend(1 + Long.BYTES);
    key[at] = 1;
    BigEndian.putLong(key, at + 1, value);
  }

  void add(Vector vector, int index) {
    if (vector.isNull(index)) {
      addNull();
    } else if (vector instanceof BytesVector bytes) {
      int length = bytes.length(index);
      addLong(length);
      int at = extend(length);
      System.arraycopy(bytes.bytes(), bytes.offset(index), key, at, length);
    } else {
      addLong(((NumberVector) vector).getLong(index));
    }
  }

  /**
   * The group that has the key, or {@link #ABSENT}.
   *
   * @param mayRecur whether the key can come back after another. If not, it is never hashed
   */
  int find(boolean mayRecur) {
    if (size > 0 && Arrays.equals(key, 0, keyLength, keys, offsets[size - 1], offsets[size])) {
      return size - 1;
    } else if (!mayRecur) {
      hash = UNHASHED;
      return ABSENT;
    }
    hash = (int) Partitioner.MURMUR3.token(key, 0, keyLength) | Integer.MIN_VALUE;
    int mask = slots.length - 1;
    for (int slot = hash & mask; slots[slot] != 0; slot = (slot + 1) & mask) {
      int group = slots[slot] - 1;
      if (hashes[group] == hash
          && Arrays.equals(key, 0, keyLength, keys, offsets[group], offsets[group + 1])) {
        return group;
      }
    }
    return ABSENT;
  }

  /** Whether the first bytes of the key are those of the group that was added last. */
  boolean continuesLastGroup(int length) {
    int from = offsets[size - 1];
    return Arrays.equals(key, 0, length, keys, from, Math.min(from + length, offsets[size]));
  }

  /** Inserts the key that {@link #find} has just failed to find, and returns its group. */
  int insert() {
    if (size == hashes.length) {
      offsets = Arrays.copyOf(offsets, 2 * size + 1);
      hashes = Arrays.copyOf(hashes, 2 * size);
      slots = new int[4 * size];
      for (int group = 0; group < size; group++) {
        link(group);
      }
    }
    int at = offsets[size];
    if (keyLength > keys.length - at) {
      keys = Arrays.copyOf(keys, Math.max(Math.addExact(at, keyLength), 2 * keys.length));
    }
    System.arraycopy(key, 0, keys, at, keyLength);
    offsets[size + 1] = at + keyLength;
    hashes[size] = hash;
    link(size);
    return size++;
  }

  long bytesUsed() {
    return offsets[size];
  }

  void clear() {
    Arrays.fill(slots, 0);
    size = 0;
  }

  private void link(int group) {
    if (hashes[group] == UNHASHED) {
      return;
    }
    int mask = slots.length - 1;
    int slot = hashes[group] & mask;
    while (slots[slot] != 0) {
      slot = (slot + 1) & mask;
    }
    slots[slot] = group + 1;
  }

  private int extend(int length) {
    if (length > key.length - keyLength) {
      key = Arrays.copyOf(key, 2 * (keyLength + length));
    }
    keyLength += length;
    return keyLength - length;
  }
}
