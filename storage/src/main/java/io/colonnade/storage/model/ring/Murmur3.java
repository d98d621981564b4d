package io.colonnade.storage.model.ring;

import io.colonnade.storage.model.schema.BigEndian;

/**
 * MurmurHash3 x64 128 with seed 0, as Cassandra computes it: the bytes after the last whole block
 * are sign-extended, so library implementations give other results.
 */
public final class Murmur3 {
  private static final long C1 = 0x87c37b91114253d5L;
  private static final long C2 = 0x4cf5ad432745937fL;

  private Murmur3() {}

  /** The first half, which tokens are made of. */
  public static long first(byte[] bytes, int offset, int length) {
    return hash(bytes, offset, length, false);
  }

  /** The second half, which Bloom filters also need. */
  public static long second(byte[] bytes, int offset, int length) {
    return hash(bytes, offset, length, true);
  }

  private static long hash(byte[] bytes, int offset, int length, boolean secondHalf) {
    long h1 = 0;
    long h2 = 0;
    int at = offset;
    for (int end = offset + (length & ~15); at < end; at += 16) {
      h1 ^= mix1(Long.reverseBytes(BigEndian.getLong(bytes, at)));
      h1 = (Long.rotateLeft(h1, 27) + h2) * 5 + 0x52dce729;
      h2 ^= mix2(Long.reverseBytes(BigEndian.getLong(bytes, at + 8)));
      h2 = (Long.rotateLeft(h2, 31) + h1) * 5 + 0x38495ab5;
    }
    long k1 = 0;
    long k2 = 0;
    for (int i = 0; i < (length & 15); i++) {
      long shifted = (long) bytes[at + i] << (8 * (i & 7));
      if (i < 8) {
        k1 ^= shifted;
      } else {
        k2 ^= shifted;
      }
    }
    h1 ^= mix1(k1) ^ length;
    h2 ^= mix2(k2) ^ length;
    h1 += h2;
    h2 = avalanche(h2 + h1);
    h1 = avalanche(h1) + h2;
    return secondHalf ? h1 + h2 : h1;
  }

  private static long mix1(long block) {
    return Long.rotateLeft(block * C1, 31) * C2;
  }

  private static long mix2(long block) {
    return Long.rotateLeft(block * C2, 33) * C1;
  }

  private static long avalanche(long value) {
    long mixed = (value ^ (value >>> 33)) * 0xff51afd7ed558ccdL;
    mixed = (mixed ^ (mixed >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return mixed ^ (mixed >>> 33);
  }
}
