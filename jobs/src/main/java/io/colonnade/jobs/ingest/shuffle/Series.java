package io.colonnade.jobs.ingest.shuffle;

import io.colonnade.storage.model.ring.Partitioner;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/**
 * The readings of one pet. Each is a long, with its millisecond above its rate, so that longs in
 * order are readings in time order.
 */
public final class Series {
  private static final int RATE_BITS = 14;
  private static final long RATE_MASK = (1L << RATE_BITS) - 1;

  final UUID pet;
  final long token;
  long[] readings = new long[2];
  int size;

  Series(UUID pet) {
    this.pet = pet;
    byte[] key =
        ByteBuffer.allocate(2 * Long.BYTES)
            .putLong(pet.getMostSignificantBits())
            .putLong(pet.getLeastSignificantBits())
            .array();
    token = Partitioner.MURMUR3.token(key, 0, key.length);
  }

  /** Whether a time can be packed: within some 17,000 years of 1970. */
  public static boolean holds(long millis) {
    return millisOf(pack(millis, 0)) == millis;
  }

  static long pack(long millis, int rate) {
    return millis << RATE_BITS | rate;
  }

  static long millisOf(long reading) {
    return reading >> RATE_BITS;
  }

  static int rateOf(long reading) {
    return (int) (reading & RATE_MASK);
  }

  void add(long reading) {
    if (size == readings.length) {
      readings = Arrays.copyOf(readings, 2 * size);
    }
    readings[size++] = reading;
  }

  void add(long[] more, int from, int count) {
    if (size + count > readings.length) {
      readings = Arrays.copyOf(readings, Math.max(2 * size, size + count));
    }
    System.arraycopy(more, from, readings, size, count);
    size += count;
  }

  /** Sorts by time, keeps the last added of each millisecond, and returns how many it dropped. */
  int sort() {
    int inOrder = 1;
    while (inOrder < size && millisOf(readings[inOrder - 1]) < millisOf(readings[inOrder])) {
      inOrder++;
    }
    if (inOrder >= size) {
      return 0;
    }
    long[] added = readings;
    int count = size;
    readings = Arrays.copyOf(added, count);
    Arrays.sort(readings);
    size = 1;
    for (int i = 1; i < count; i++) {
      if (millisOf(readings[i]) != millisOf(readings[size - 1])) {
        readings[size++] = readings[i];
      }
    }
    // The sort put duplicates in the order of their rates, so they are applied again as they came.
    for (int i = 0, at = size; size < count && i < count; i++) {
      long millis = millisOf(added[i]);
      at =
          ++at < size && millisOf(readings[at]) == millis ? at : indexOf(millis, readings, 0, size);
      readings[at] = added[i];
    }
    return count - size;
  }

  /** The first of some sorted, distinct readings that is not before a time. */
  static int indexOf(long millis, long[] readings, int from, int to) {
    int found = Arrays.binarySearch(readings, from, to, pack(millis, 0));
    return found < 0 ? ~found : found;
  }
}
