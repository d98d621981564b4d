package io.colonnade.storage.sstable;

import java.util.Arrays;

/**
 * Tokens in order, with their rough positions in a file. They decide the sizes of splits, never
 * which rows are read.
 */
public final class Samples {
  private long[] tokens = new long[8];
  private long[] positions = new long[8];
  private int size;

  Samples() {}

  static Samples ofEveryPartition(PartitionIndex index) {
    Samples samples = new Samples();
    while (index.next()) {
      samples.add(index.token(), index.position());
    }
    return samples;
  }

  public int size() {
    return size;
  }

  public long token(int sample) {
    return tokens[sample];
  }

  public long position(int sample) {
    return positions[sample];
  }

  void add(long token, long position) {
    if (size == tokens.length) {
      tokens = Arrays.copyOf(tokens, 2 * size);
      positions = Arrays.copyOf(positions, 2 * size);
    }
    tokens[size] = token;
    positions[size++] = position;
  }
}
