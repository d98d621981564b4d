package io.colonnade.storage.model.ring;

import io.colonnade.storage.ColonnadeException;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * A token in full, as a node has it.
 *
 * @param leading the long that stands for it in a {@link TokenRange}
 * @param whole orders tokens with the same leading bits, as unsigned bytes; empty for Murmur3
 */
public record RingToken(long leading, byte[] whole) implements Comparable<RingToken>, Serializable {
  private static final int RANDOM_BYTES = 17;

  /** Takes a token as the server prints it; {@code node} says whose it is. */
  public static RingToken parse(Partitioner partitioner, String text, String node) {
    try {
      return switch (partitioner) {
        case MURMUR3 -> new RingToken(Long.parseLong(text), new byte[0]);
        case RANDOM -> random(new BigInteger(text));
        case BYTE_ORDERED -> {
          byte[] bytes = HexFormat.of().parseHex(text.length() % 2 == 0 ? text : "0" + text);
          yield new RingToken(partitioner.token(bytes, 0, bytes.length), bytes);
        }
      };
    } catch (IllegalArgumentException e) {
      throw new ColonnadeException(
          "The node %s has the token '%s', which is not one of %s"
              .formatted(node, text, partitioner.className()),
          e);
    }
  }

  /** The token of a key at the start of an array, whose leading bits are known. */
  static RingToken of(Partitioner partitioner, long leading, byte[] key, int length) {
    return switch (partitioner) {
      case MURMUR3 -> new RingToken(leading, new byte[0]);
      case RANDOM -> random(Partitioner.randomToken(key, 0, length));
      case BYTE_ORDERED -> new RingToken(leading, Arrays.copyOf(key, length));
    };
  }

  @Override
  public int compareTo(RingToken other) {
    return leading != other.leading
        ? Long.compare(leading, other.leading)
        : Arrays.compareUnsigned(whole, other.whole);
  }

  private static RingToken random(BigInteger token) {
    byte[] bytes = token.toByteArray();
    if (token.signum() < 0 || bytes.length > RANDOM_BYTES) {
      throw new NumberFormatException("Out of range");
    }
    byte[] whole = new byte[RANDOM_BYTES];
    System.arraycopy(bytes, 0, whole, RANDOM_BYTES - bytes.length, bytes.length);
    return new RingToken(Partitioner.leadingBits(token), whole);
  }
}
