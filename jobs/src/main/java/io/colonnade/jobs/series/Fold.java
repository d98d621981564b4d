package io.colonnade.jobs.series;

/** Takes a time series piece by piece. */
public interface Fold {
  /** The next values, at least one, with their times in microseconds. The arrays are reused. */
  void add(long[] times, double[] values, int count);

  /** Ends a series that is not empty. What is added next belongs to another. */
  void finish();
}
