package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.vector.CollectionVector;
import io.colonnade.storage.model.vector.Vector;
import java.util.Arrays;

/** Where the live cells of one collection column lie in the window, for each row of a block. */
public final class ElementOffsets {
  /** The offset and length of a cell's path, then of its value. */
  private static final int STRIDE = 4;

  private final int[] rowEnds;
  private int[] spans = new int[16 * STRIDE];
  private int size;

  ElementOffsets(int capacity) {
    rowEnds = new int[capacity];
  }

  void clear() {
    size = 0;
  }

  void add(int pathOffset, int pathLength, int valueOffset, int valueLength) {
    if (size == spans.length) {
      spans = Arrays.copyOf(spans, size * 2);
    }
    spans[size] = pathOffset;
    spans[size + 1] = pathLength;
    spans[size + 2] = valueOffset;
    spans[size + 3] = valueLength;
    size += STRIDE;
  }

  void endRow(int row) {
    rowEnds[row] = size;
  }

  /** A set keeps its elements in the paths, a list in the values, and a map uses both. */
  public void appendRow(int row, byte[] bytes, CqlType type, CollectionVector vector) {
    int from = row == 0 ? 0 : rowEnds[row - 1];
    int to = rowEnds[row];
    append(bytes, type instanceof CqlType.ListOf ? from + 2 : from, to, vector.elements());
    if (type instanceof CqlType.MapOf) {
      append(bytes, from + 2, to, vector.mapValues());
    }
  }

  private void append(byte[] bytes, int from, int to, Vector vector) {
    for (int at = from; at < to; at += STRIDE) {
      vector.append(bytes, spans[at], spans[at + 1]);
    }
  }
}
