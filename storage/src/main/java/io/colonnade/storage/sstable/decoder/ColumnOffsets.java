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

  /** A collection's cells. Its offset and length are then those of all of them. */
  public final ElementOffsets elements;

  /** The length of every value in the block, or {@link #ABSENT} if they differ or some lack. */
  public int width = ABSENT;

  ColumnOffsets(int capacity, boolean withTimestamps, boolean withElements) {
    elements = new ElementOffsets(withElements ? capacity : 0);
    offsets = new int[capacity];
    lengths = new int[capacity];
    Arrays.fill(lengths, ABSENT);
    timestamps = new long[withTimestamps ? capacity : 0];
  }
}
