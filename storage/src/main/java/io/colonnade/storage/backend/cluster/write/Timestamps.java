package io.colonnade.storage.backend.cluster.write;

import io.colonnade.storage.backend.cluster.session.Connection;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Write times for one attempt of a task, never ahead of the clock. Two requests on a partition must
 * not share one, or their rows would merge cell by cell and their lists would be joined. So time is
 * cut into ticks, each attempt uses its own microsecond of a tick, and a second request on a
 * partition waits for the next tick.
 */
final class Timestamps {
  private static final int TICK_MICROS = 128;
  private static final int SLOTS = 4096;

  /** Not 1, since the attempts that run side by side have consecutive numbers. */
  private static final int REPEAT_MICROS = 3;

  /** So many calls of {@link #justAfter} stay before the partition's next request. */
  static final int MAX_REPEATS = (TICK_MICROS - 1) / REPEAT_MICROS;

  private final int attemptMicros;

  /** By a hash of the partition key. */
  private final long[] last = new long[SLOTS];

  /** What was written before the attempt began must lose to it. */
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

  /** For a request that must replace its own earlier copy, and not the task's later requests. */
  long justAfter(long timestamp) {
    long later = timestamp + REPEAT_MICROS;
    awaitClock(later);
    latest = Math.max(latest, later);
    return later;
  }

  /** Returns once whatever is written next wins, even by a client that counts in milliseconds. */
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
