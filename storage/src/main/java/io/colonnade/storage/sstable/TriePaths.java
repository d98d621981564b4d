package io.colonnade.storage.sstable;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The start of the byte-comparable form of a token, which is a key's path in Partitions.db. */
final class TriePaths {
  private static final int NEXT_COMPONENT = 0x40;
  private static final int LONG_NUMBER = 0xFF;
  private static final int SHORTEST_LONG_NUMBER = 7;
  private static final int ANOTHER_ZERO = 0xFE;
  private static final int END_OF_ZEROS = 0xFF;

  private TriePaths() {}

  /** A prefix of the key's path, or a path shortly before it. */
  static byte[] lowerBound(Partitioner partitioner, PartitionKey key) {
    ByteArrayOutputStream path = new ByteArrayOutputStream();
    path.write(NEXT_COMPONENT);
    byte[] token = ByteBuffer.allocate(Long.BYTES).putLong(key.token() ^ Long.MIN_VALUE).array();
    if (partitioner == Partitioner.MURMUR3) {
      path.writeBytes(token);
    } else if (key.token() <= Long.MIN_VALUE + 1) {
      // Several of the lowest keys share this token, so their paths cannot be told from it.
      return path.toByteArray();
    } else if (partitioner == Partitioner.RANDOM) {
      byte[] number = new BigInteger(1, token).shiftLeft(63).toByteArray();
      int sign = number[0] == 0 ? 1 : 0;
      path.write(LONG_NUMBER);
      path.write(number.length - sign - SHORTEST_LONG_NUMBER);
      path.write(number, sign, number.length - sign);
    } else {
      int significant = Long.BYTES - Long.numberOfTrailingZeros(key.token() ^ Long.MIN_VALUE) / 8;
      escape(key.bytes().length > 0 ? key.bytes() : Arrays.copyOf(token, significant), path);
    }
    return path.toByteArray();
  }

  private static void escape(byte[] bytes, ByteArrayOutputStream path) {
    boolean afterZero = false;
    for (byte value : bytes) {
      if (afterZero) {
        path.write(value == 0 ? ANOTHER_ZERO : END_OF_ZEROS);
      }
      if (!afterZero || value != 0) {
        path.write(value);
      }
      afterZero = value == 0;
    }
  }
}
