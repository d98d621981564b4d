package io.colonnade.storage.cql;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/**
 * Write times for one attempt of a task. Two requests on a partition must never share one, or their
 * rows would merge cell by cell and their lists would be joined. So the millisecond rises with each
 * request on a partition, and the microseconds tell the attempts apart.
 */
final class Timestamps {
  private static final int MICROS = 1000;
  private static final int SLOTS = 4096;

  /** Not 1, since the attempts that run side by side have consecutive numbers. */
  private static final int REPEAT_MICROS = 37;

  private final int attemptMicros;

  /** By a hash of the partition key. */
  private final long[] lastMillis = new long[SLOTS];

  private long latestMillis;

  Timestamps(long attempt) {
    attemptMicros = Math.floorMod(attempt, MICROS);
  }

  long next(byte[] key) {
    int slot = Math.floorMod(Arrays.hashCode(key), SLOTS);
    long millis = Math.max(System.currentTimeMillis(), lastMillis[slot]) + 1;
    lastMillis[slot] = millis;
    latestMillis = Math.max(latestMillis, millis);
    return millis * MICROS + attemptMicros;
  }

  /** For a request that must replace its own earlier copy, and not the task's later requests. */
  long justAfter(long timestamp) {
    long later = timestamp + REPEAT_MICROS;
    latestMillis = Math.max(latestMillis, later / MICROS);
    return later;
  }

  /** Returns once the clock has passed them all, so that whatever is written next wins. */
  void await() {
    Connection.sleep(TimeUnit.MILLISECONDS.toNanos(latestMillis + 1 - System.currentTimeMillis()));
  }
}
