package io.colonnade.storage.sstable.bulk;

import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.ValueOrder;
import io.colonnade.storage.model.schema.Values;
import java.util.Arrays;

/** Numbers distinct partition keys in the order of their arrival. */
final class KeyTable {
  /** The memory for a key's offset, length and token, its share of the slots, and its sorting. */
  private static final int OVERHEAD_BYTES = 56;

  private final Values keys = new Values();
  private long[] tokens = new long[16];

  /** An open-addressing table. A slot is a key's number plus one, or 0. */
  private int[] slots = new int[32];

  private int previous = -1;
  private long bytesUsed;

  /** The number of a key, which is added if it is new. */
  int numberOf(byte[] key, int offset, int length) {
    if (previous >= 0 && isKey(previous, key, offset, length)) {
      return previous;
    }
    long token = Partitioner.MURMUR3.token(key, offset, length);
    int slot = (int) token & (slots.length - 1);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      previous = slots[slot] - 1;
      if (tokens[previous] == token && isKey(previous, key, offset, length)) {
        return previous;
      }
    }
    previous = keys.size();
    keys.add(key, offset, length);
    tokens[previous] = token;
    slots[slot] = previous + 1;
    bytesUsed += length + OVERHEAD_BYTES;
    if (keys.size() == tokens.length) {
      grow();
    }
    return previous;
  }

  /** The keys by number. */
  Values keys() {
    return keys;
  }

  long bytesUsed() {
    return bytesUsed;
  }

  /** The keys' numbers in token order. */
  int[] inRingOrder() {
    int[] numbers = new int[keys.size()];
    Arrays.setAll(numbers, number -> number);
    new IndexSort((a, b) -> ValueOrder.compare(ScalarType.BLOB, keys, a, keys, b))
        .sort(Arrays.copyOf(tokens, numbers.length), numbers, 0, numbers.length);
    return numbers;
  }

  private boolean isKey(int number, byte[] key, int offset, int length) {
    int at = keys.offset(number);
    byte[] known = keys.bytes();
    if (length != keys.length(number)) {
      return false;
    } else if (length < Long.BYTES || length > 2 * Long.BYTES) {
      return Arrays.equals(known, at, at + length, key, offset, offset + length);
    }
    // Most keys are this short, and two loads cost less than the call.
    int last = length - Long.BYTES;
    return BigEndian.getLong(known, at) == BigEndian.getLong(key, offset)
        && BigEndian.getLong(known, at + last) == BigEndian.getLong(key, offset + last);
  }

  private void grow() {
    tokens = Arrays.copyOf(tokens, tokens.length * 2);
    slots = new int[slots.length * 2];
    for (int number = 0; number < keys.size(); number++) {
      int slot = (int) tokens[number] & (slots.length - 1);
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = number + 1;
    }
  }
}
