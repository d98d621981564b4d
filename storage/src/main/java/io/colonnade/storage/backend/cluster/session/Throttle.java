package io.colonnade.storage.backend.cluster.session;

/** Keeps one task to its share of a job's rate limit. Idle time earns no credit. */
public final class Throttle {
  public static final int MEGABYTE = 1 << 20;

  private final double nanosPerUnit;
  private long freeAt = System.nanoTime();

  /** Divides {@code perSecond}, which may be infinite, among the tasks that run at once. */
  public Throttle(double perSecond, int tasks) {
    nanosPerUnit = 1e9 * Math.max(1, tasks) / perSecond;
  }

  /** Blocks until the task may use this many more units. */
  public void spend(long units) {
    if (nanosPerUnit > 0) {
      long cost = (long) (units * nanosPerUnit);
      long now = System.nanoTime();
      freeAt = now + Math.max(0, freeAt - now + cost);
      Connection.sleep(freeAt - now);
    }
  }
}
