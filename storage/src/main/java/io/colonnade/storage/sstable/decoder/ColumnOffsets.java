package io.colonnade.storage.sstable.decoder;

import java.util.Arrays;

/** Where one column's values lie in the window, for each row of a block. */
public final class ColumnOffsets {
  /** The length of a cell that is missing, deleted or expired. */
  public static final int ABSENT = -1;

  public final int[] offsets;
  public final int[] lengths;

  /** The cells' timestamps, kept only if the scan reads some. */
  public final long[] timestamps;

  /** A collection's cells. The offset and length of a collection span all its cells. */
  public final ElementOffsets elements;

  /**
   * The length that all values in the block share, or {@link #ABSENT} if any differs or is absent.
   */
  public int width = ABSENT;

  ColumnOffsets(int capacity, boolean withTimestamps, boolean withElements) {
    elements = new ElementOffsets(withElements ? capacity : 0);
    offsets = new int[capacity];
    lengths = new int[capacity];
    Arrays.fill(lengths, ABSENT);
    timestamps = new long[withTimestamps ? capacity : 0];
  }
}
