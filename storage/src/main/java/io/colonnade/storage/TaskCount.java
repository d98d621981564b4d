package io.colonnade.storage;

/** Chooses how many tasks share a job. */
public final class TaskCount {
  private TaskCount() {}

  /**
   * Rounds {@code needed} up to a multiple of the cores, so that no core is idle in the last wave.
   * It never rounds up past {@code worthwhile}, beyond which tasks are too small to repay their
   * start.
   */
  public static int of(long needed, long worthwhile, long cores) {
    long rounded = (needed + cores - 1) / cores * cores;
    return (int) Math.min(Integer.MAX_VALUE, Math.min(rounded, Math.max(needed, worthwhile)));
  }
}
