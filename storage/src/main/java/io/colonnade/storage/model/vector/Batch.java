package io.colonnade.storage.model.vector;

import java.util.Arrays;

/**
 * Some rows of a scan, stored by column. The rows are grouped into runs, as in run-length encoding:
 * a run is consecutive rows of one partition. A column that is constant within a partition has one
 * entry for each run, so a key is decoded once however many rows it has. Every other column has one
 * entry for each row.
 *
 * <p>No run is empty. If the scan reads the whole partition key, a run ends only where its
 * partition or the batch ends.
 */
public final class Batch {
  /** Readers end a batch at about this many rows, which keeps it in the processor's cache. */
  public static final int TARGET_ROWS = 4096;

  /** Readers end a batch of large values at about this size. */
  public static final long TARGET_BYTES = 8 << 20;

  private final Vector[] vectors;
  private final boolean[] perRun;
  private int[] runEnds = new int[Vector.INITIAL_CAPACITY];
  private int runs;
  private int rows;

  public Batch(Vector[] vectors, boolean[] perRun) {
    this.vectors = vectors.clone();
    this.perRun = perRun.clone();
  }

  public int rows() {
    return rows;
  }

  public int columns() {
    return vectors.length;
  }

  public Vector vector(int column) {
    return vectors[column];
  }

  /** Whether the column's vector is indexed by run instead of by row. */
  public boolean isPerRun(int column) {
    return perRun[column];
  }

  public int runs() {
    return runs;
  }

  public int runStart(int run) {
    return run == 0 ? 0 : runEnds[run - 1];
  }

  /** The row after a run's last. */
  public int runEnd(int run) {
    return runEnds[run];
  }

  /**
   * Starts a run. The caller must append one entry to each per-run vector, and add at least one
   * row.
   */
  public void startRun() {
    if (runs == runEnds.length) {
      runEnds = Arrays.copyOf(runEnds, runs * 2);
    }
    runEnds[runs++] = rows;
  }

  /** Extends the current run by rows that the caller has appended to the per-row vectors. */
  public void addRows(int count) {
    rows += count;
    runEnds[runs - 1] = rows;
  }

  public long bytesUsed() {
    return Vector.bytesUsed(vectors);
  }

  public void clear() {
    for (Vector vector : vectors) {
      vector.clear();
    }
    runs = 0;
    rows = 0;
  }
}
