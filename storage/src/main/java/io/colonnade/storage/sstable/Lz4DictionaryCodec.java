package io.colonnade.storage.sstable;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Decodes LZ4 chunks whose matches may reach back into a dictionary, which lz4-java cannot do. A
 * chunk is a little-endian int32 length, then sequences:
 *
 * <pre>
 * token, [more literal length], literals, little-endian uint16 distance, [more match length]
 * </pre>
 *
 * The token's high four bits are the number of literals, and its low four the match length less 4.
 * After a 15, bytes are added to it up to and including the first that is not 255. The last
 * sequence ends after its literals.
 *
 * <p>A chunk is decoded into a buffer right after the dictionary, so that all matches are copied
 * alike. The buffer has spare room at its end, so that short copies can move whole words.
 */
final class Lz4DictionaryCodec implements Compressor.Codec {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private static final int MAX_DISTANCE = 0xFFFF;
  private static final int MIN_MATCH = 4;
  private static final int LONG_LENGTH = 15;
  private static final int SPARE_BYTES = 4 * Long.BYTES;

  private final int dictionaryLength;
  private byte[] buffer;

  Lz4DictionaryCodec(byte[] dictionary) {
    dictionaryLength = Math.min(dictionary.length, MAX_DISTANCE);
    buffer =
        Arrays.copyOfRange(dictionary, dictionary.length - dictionaryLength, dictionary.length);
  }

  @Override
  public int decompress(byte[] stored, int at, int size, byte[] target, int offset, int length)
      throws IOException {
    if (buffer.length < dictionaryLength + length + SPARE_BYTES) {
      buffer = Arrays.copyOf(buffer, dictionaryLength + length + SPARE_BYTES);
    }
    int decoded = decode(stored, at + Integer.BYTES, at + size, dictionaryLength + length);
    System.arraycopy(buffer, dictionaryLength, target, offset, decoded);
    return decoded;
  }

  private int decode(byte[] source, int start, int end, int outEnd) throws IOException {
    byte[] buffer = this.buffer;
    int in = start;
    int out = dictionaryLength;
    while (in < end) {
      int token = source[in++] & 0xFF;
      int literals = token >>> 4;
      if (literals < LONG_LENGTH && end - in >= 2 * Long.BYTES && literals <= outEnd - out) {
        copyWord(source, in, buffer, out);
        copyWord(source, in + Long.BYTES, buffer, out + Long.BYTES);
      } else {
        if (literals == LONG_LENGTH) {
          int more = moreLength(source, in, end, outEnd - out);
          in += more / 255 + 1;
          literals += more;
        }
        if (literals > end - in || literals > outEnd - out) {
          throw new IOException("literals reach past the end");
        }
        System.arraycopy(source, in, buffer, out, literals);
      }
      in += literals;
      out += literals;
      if (in == end) {
        return out - dictionaryLength;
      } else if (end - in < Short.BYTES) {
        break;
      }

      int distance = (source[in] & 0xFF) | (source[in + 1] & 0xFF) << 8;
      in += Short.BYTES;
      int match = (token & 0xF) + MIN_MATCH;
      if (match == LONG_LENGTH + MIN_MATCH) {
        int more = moreLength(source, in, end, outEnd - out);
        in += more / 255 + 1;
        match += more;
      }
      if (distance == 0 || distance > out || match > outEnd - out) {
        throw new IOException("a match lies outside the dictionary and the chunk");
      }
      copyMatch(buffer, out - distance, out, match);
      out += match;
    }
    throw new IOException("it ends inside a sequence");
  }

  /** The sum of the bytes that extend a length. They number {@code sum / 255 + 1}. */
  private static int moreLength(byte[] source, int from, int end, int limit) throws IOException {
    int sum = 0;
    for (int at = from; at < end && sum <= limit; at++) {
      int part = source[at] & 0xFF;
      sum += part;
      if (part != 255) {
        return sum;
      }
    }
    throw new IOException("a length reaches past the end");
  }

  /** A match may overlap what it writes, and then repeats the bytes in between. */
  private static void copyMatch(byte[] buffer, int from, int to, int length) {
    if (to - from >= Long.BYTES && length <= 3 * Long.BYTES) {
      copyWord(buffer, from, buffer, to);
      copyWord(buffer, from + Long.BYTES, buffer, to + Long.BYTES);
      copyWord(buffer, from + 2 * Long.BYTES, buffer, to + 2 * Long.BYTES);
      return;
    }
    // Each step doubles the repeated part, so no step overlaps its own output.
    for (int done = 0; done < length; ) {
      int step = Math.min(length - done, to + done - from);
      System.arraycopy(buffer, from, buffer, to + done, step);
      done += step;
    }
  }

  private static void copyWord(byte[] source, int from, byte[] target, int to) {
    WORDS.set(target, to, (long) WORDS.get(source, from));
  }
}
