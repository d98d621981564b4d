package io.colonnade.storage.model.ring;

import io.colonnade.storage.ColonnadeException;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;

/**
 * How a cluster orders its partitions. A token here is always a long: Murmur3's own, and for the
 * others the leading bits of theirs, so that one kind of range splits every ring.
 */
public enum Partitioner implements Comparator<PartitionKey> {
  MURMUR3("Murmur3Partitioner"),
  RANDOM("RandomPartitioner"),
  BYTE_ORDERED("ByteOrderedPartitioner");

  private static final String PACKAGE = "org.apache.cassandra.dht.";

  private final String simpleName;

  Partitioner(String simpleName) {
    this.simpleName = simpleName;
  }

  /** The partitioner with this class name; {@code source} says where the name was found. */
  public static Partitioner named(String className, String source) {
    for (Partitioner partitioner : values()) {
      if (partitioner.className().equals(className) || partitioner.simpleName.equals(className)) {
        return partitioner;
      }
    }
    throw new ColonnadeException(
        "%s uses the partitioner %s; supported are Murmur3, Random and ByteOrdered"
            .formatted(source, className));
  }

  public String className() {
    return PACKAGE + simpleName;
  }

  /** Refuses to show a table's tokens unless they are whole, as only Murmur3's are. */
  public void requireShownTokens(String table) {
    if (this != MURMUR3) {
      throw new ColonnadeException(
          "_token is a Murmur3 token, but %s uses %s".formatted(table, className()));
    }
  }

  public PartitionKey key(byte[] bytes) {
    return new PartitionKey(token(bytes, 0, bytes.length), bytes);
  }

  /** A key's token. Only the empty key, which no table holds, gets {@code Long.MIN_VALUE}. */
  public long token(byte[] bytes, int offset, int length) {
    if (length == 0) {
      return Long.MIN_VALUE;
    }
    if (this == MURMUR3) {
      long hash = Murmur3.first(bytes, offset, length);
      return hash == Long.MIN_VALUE ? Long.MAX_VALUE : hash;
    }
    if (this == RANDOM) {
      return leadingBits(randomToken(bytes, offset, length));
    }
    long leading = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      leading = (leading << 8) | (i < length ? bytes[offset + i] & 0xFF : 0);
    }
    return Math.max(Long.MIN_VALUE + 1, leading ^ Long.MIN_VALUE);
  }

  @Override
  public int compare(PartitionKey a, PartitionKey b) {
    return a.token() != b.token()
        ? Long.compare(a.token(), b.token())
        : compareWithinToken(a.bytes(), a.bytes().length, b.bytes(), b.bytes().length);
  }

  /** The order of two keys, each at the start of its array, that have the same token. */
  public int compareWithinToken(byte[] a, int aLength, byte[] b, int bLength) {
    int byBytes = Arrays.compareUnsigned(a, 0, aLength, b, 0, bLength);
    if (this != RANDOM || byBytes == 0 || aLength == 0 || bLength == 0) {
      return byBytes;
    }
    int byToken = randomToken(a, 0, aLength).compareTo(randomToken(b, 0, bLength));
    return byToken != 0 ? byToken : byBytes;
  }

  /** The long that stands for a token of RandomPartitioner, which runs from 0 to 2^127. */
  static long leadingBits(BigInteger token) {
    long leading = token.bitLength() > 127 ? -1 : token.shiftRight(63).longValue();
    return Math.max(Long.MIN_VALUE + 1, leading ^ Long.MIN_VALUE);
  }

  /** RandomPartitioner's whole token. */
  static BigInteger randomToken(byte[] bytes, int offset, int length) {
    try {
      MessageDigest md5 = MessageDigest.getInstance("MD5");
      md5.update(bytes, offset, length);
      return new BigInteger(md5.digest()).abs();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has MD5", e);
    }
  }
}
