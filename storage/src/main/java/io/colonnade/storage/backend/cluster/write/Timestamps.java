package io.colonnade.storage.backend.cluster.write;

import io.colonnade.storage.backend.cluster.session.Connection;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Assigns the write times of one task attempt, never ahead of the clock. Two requests on a
 * partition must not share a write time, or their rows would merge cell by cell and their lists
 * would be concatenated. Time is therefore divided into ticks. Each attempt uses its own
 * microsecond within a tick, and a second request on the same partition waits for the next tick.
 */
final class Timestamps {
  private static final int TICK_MICROS = 128;
  private static final int SLOTS = 4096;

  /**
   * How much later a retry is stamped. It is not 1, because concurrent attempts use consecutive
   * microseconds.
   */
  private static final int REPEAT_MICROS = 3;

  /** How many calls of {@link #justAfter} fit before the partition's next tick. */
  static final int MAX_REPEATS = (TICK_MICROS - 1) / REPEAT_MICROS;

  private final int attemptMicros;

  /** The last write time for each hash of a partition key. */
  private final long[] last = new long[SLOTS];

  /**
   * Write times start after this, so that they beat whatever was written before the attempt began.
   */
  private final long began = clock();

  private long latest;

  Timestamps(long attempt) {
    attemptMicros = Math.floorMod(attempt, TICK_MICROS);
  }

  long next(byte[] key) {
    int slot = Math.floorMod(Arrays.hashCode(key), SLOTS);
    long earliest = ownTickAt(Math.max(last[slot], began)) + TICK_MICROS;
    last[slot] = ownTickAt(awaitClock(earliest));
    latest = Math.max(latest, last[slot]);
    return last[slot];
  }

  /**
   * A write time for a retry, which must beat the request's first try but not the task's later
   * requests.
   */
  long justAfter(long timestamp) {
    long later = timestamp + REPEAT_MICROS;
    awaitClock(later);
    latest = Math.max(latest, later);
    return later;
  }

  /** Waits until any later write will win, even from a client whose clock counts milliseconds. */
  void await() {
    awaitClock((latest / 1000 + 1) * 1000);
  }

  /** This attempt's last microsecond that is not after {@code micros}. */
  private long ownTickAt(long micros) {
    return micros - Math.floorMod(micros - attemptMicros, TICK_MICROS);
  }

  private static long awaitClock(long micros) {
    long now = clock();
    for (; now < micros; now = clock()) {
      if (Thread.interrupted()) {
        throw Connection.interrupted(new InterruptedException());
      }
      // Thread.sleep would take a whole millisecond.
      LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(micros - now));
    }
    return now;
  }

  static long clock() {
    Instant now = Instant.now();
    return TimeUnit.SECONDS.toMicros(now.getEpochSecond()) + now.getNano() / 1000;
  }
}
