package io.colonnade.storage.sstable.writer;

import io.colonnade.storage.model.ring.Murmur3;
import io.colonnade.storage.sstable.ByteOutput;
import java.util.Arrays;

/**
 * Writes Filter.db, the Bloom filter of the keys. Its size is known only at the end, so the hashes
 * are kept until then.
 */
final class BloomFilterWriter {
  static final double FALSE_POSITIVE_CHANCE = 0.01;

  private static final int BITS_A_KEY = 10;
  private static final int PROBES = 5;

  private long[] hashes = new long[64];
  private int size;

  void add(byte[] key, int length) {
    if (size == hashes.length) {
      hashes = Arrays.copyOf(hashes, size * 2);
    }
    hashes[size++] = Murmur3.first(key, 0, length);
    hashes[size++] = Murmur3.second(key, 0, length);
  }

  byte[] serialize(SSTableFormat format) {
    long[] words = new long[(int) ((long) size / 2 * BITS_A_KEY / Long.SIZE) + 1];
    long bits = (long) words.length * Long.SIZE;
    for (int i = 0; i < size; i += 2) {
      for (int probe = 0; probe < PROBES; probe++) {
        long bit = Math.abs((hashes[i + 1] + probe * hashes[i]) % bits);
        words[(int) (bit / Long.SIZE)] |= 1L << bit;
      }
    }
    ByteOutput out = new ByteOutput();
    out.putInt(PROBES);
    out.putInt(words.length);
    for (long word : words) {
      out.putLong(format == SSTableFormat.NB ? Long.reverseBytes(word) : word);
    }
    return out.toArray();
  }
}
