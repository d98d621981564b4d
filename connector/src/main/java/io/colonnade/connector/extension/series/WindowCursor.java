package io.colonnade.connector.extension.series;

import java.io.IOException;

/** The row whose window is being computed, and its partition. Generated code uses the fields. */
public final class WindowCursor {
  private final WindowBuffer rows;

  /** Has one row for each partition, whose first long is the number of its first row. */
  private final WindowBuffer partitions;

  public long partition = -1;
  public long row;
  public long start;

  /** The row after the partition's last one so far. */
  public long end;

  /** Whether all of the partition's rows have arrived. */
  public boolean complete = true;

  /** Whether the input has ended. */
  public boolean exhausted;

  public WindowCursor(WindowBuffer rows, WindowBuffer partitions) {
    this.rows = rows;
    this.partitions = partitions;
  }

  /** Catches up with the input, which must have the row. Returns whether it starts a partition. */
  public boolean entersPartition() throws IOException {
    if (!complete) {
      findEnd();
    }
    if (row < end) {
      return false;
    }
    partitions.release(++partition);
    start = row;
    findEnd();
    return true;
  }

  /** The row that is as far from the end of a complete partition as this one is from its start. */
  public long mirror(long other) {
    return start + end - 1 - other;
  }

  private void findEnd() throws IOException {
    long next = partition + 1;
    boolean followed = next < partitions.size();
    end = followed ? partitions.numbers(next)[partitions.offset(next)] : rows.size();
    complete = followed || exhausted;
  }
}
