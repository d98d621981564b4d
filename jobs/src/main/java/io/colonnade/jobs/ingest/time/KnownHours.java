package io.colonnade.jobs.ingest.time;

import io.colonnade.jobs.ingest.formats.TextSpan;

/**
 * Remembers the hour that a spelling stands for. A time that differs from an earlier one only in
 * its minutes and seconds then needs neither its date nor its zone worked out again. In {@code
 * 4/13/2024 7:05:30.5 PM}, the key is {@code 4/13/2024 7} and the {@code PM} with its space.
 */
final class KnownHours {
  static final long UNKNOWN = Long.MIN_VALUE;

  private static final int SLOT_BITS = 11;
  private static final int SLOT_LONGS = 4;
  private static final int LENGTH_BITS = 5;
  private static final long MIXER = 0x9E37_79B9_7F4A_7C15L;
  private static final int[] NANOS_A_DIGIT = {
    0, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1
  };

  /** For each slot, the three longs of a key and the start of its hour. */
  private final long[] slots = new long[SLOT_LONGS << SLOT_BITS];

  // The last text: the first and last eight bytes before its colon, and the bytes after its
  // seconds above both counts. The slot is negative if it has no such key.
  private long head;
  private long tail;
  private long rest;
  private int slot;
  private int millisOfHour;
  private int nanos;

  /** The time, or {@link #UNKNOWN}. */
  long find(TextSpan text) {
    slot = -1;
    byte[] bytes = text.bytes();
    int end = text.end();
    int colon = text.find(':', text.start());
    int length = colon - text.start();
    int at = colon + 3;
    if (length < Long.BYTES || length > 2 * Long.BYTES || at > end) {
      return UNKNOWN;
    }
    int minute = text.digits(colon + 1, at);
    int second = 0;
    nanos = 0;
    if (at + 3 <= end && bytes[at] == ':') {
      second = text.digits(at + 1, at + 3);
      at += 3;
      if (at < end && bytes[at] == '.') {
        int first = ++at;
        for (; at < end && at - first < 9 && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
          nanos = 10 * nanos + bytes[at] - '0';
        }
        nanos = at == first ? -1 : nanos * NANOS_A_DIGIT[at - first];
      }
    }
    if ((minute | second | nanos) < 0
        || minute > 59
        || second > 59
        || end - at >= Long.BYTES
        || (at < end && bytes[at] == ',')) {
      return UNKNOWN;
    }
    long after = 0;
    for (int i = at; i < end; i++) {
      after = after << Byte.SIZE | (bytes[i] & 0xFF);
    }
    rest = after << Byte.SIZE | (end - at) << LENGTH_BITS | length;
    head = text.word(text.start());
    tail = text.word(colon - Long.BYTES);
    millisOfHour = (60 * minute + second) * 1000 + nanos / 1_000_000;
    slot =
        (int) ((((head * MIXER + tail) * MIXER + rest) * MIXER) >>> (Long.SIZE - SLOT_BITS))
            * SLOT_LONGS;
    boolean known = slots[slot] == head && slots[slot + 1] == tail && slots[slot + 2] == rest;
    return known ? slots[slot + 3] + millisOfHour : UNKNOWN;
  }

  /** Whether the time that was found is finer than a millisecond. */
  boolean truncated() {
    return nanos % 1_000_000 != 0;
  }

  /** Notes the time of the last text. All of its hour must have the same offset. */
  void remember(long millis) {
    if (slot >= 0) {
      slots[slot] = head;
      slots[slot + 1] = tail;
      slots[slot + 2] = rest;
      slots[slot + 3] = millis - millisOfHour;
    }
  }
}
