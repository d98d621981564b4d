package io.colonnade.storage.sstable;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.xerial.snappy.Snappy;

/** The servers' compressors. No codec writes past the length it is given, whatever its input. */
enum Compressor {
  LZ4,
  SNAPPY,
  DEFLATE,
  ZSTD,
  NOOP;

  static Compressor named(String name, String source) {
    return switch (name.replace("org.apache.cassandra.io.compress.", "")) {
      case "LZ4Compressor", "LZ4WithDictsCompressor" -> LZ4;
      case "SnappyCompressor" -> SNAPPY;
      case "DeflateCompressor" -> DEFLATE;
      case "ZstdCompressor", "ZstdWithDictsCompressor", "ZstdDictionaryCompressor" -> ZSTD;
      case "NoopCompressor" -> NOOP;
      default ->
          throw new ColonnadeException(
              "%s names the compressor %.100s; supported are LZ4, Snappy, Deflate, Zstd and Noop"
                  .formatted(source, name));
    };
  }

  /** The dictionary is empty if the file has none. */
  Codec newCodec(byte[] dictionary) throws IOException {
    return switch (this) {
      case LZ4 -> dictionary.length == 0 ? new Lz4Codec() : new Lz4DictionaryCodec(dictionary);
      case SNAPPY -> Compressor::unsnap;
      case DEFLATE -> new DeflateCodec();
      case ZSTD -> new ZstdCodec(dictionary);
      case NOOP -> Compressor::copy;
    };
  }

  /** Decompresses chunks on one thread. */
  interface Codec extends AutoCloseable {
    /** Returns {@code length} only if the chunk holds exactly so many bytes. */
    int decompress(byte[] stored, int at, int size, byte[] target, int offset, int length)
        throws IOException;

    @Override
    default void close() {}
  }

  private static int unsnap(byte[] stored, int at, int size, byte[] target, int offset, int length)
      throws IOException {
    return Snappy.uncompressedLength(stored, at, size) == length
        ? Snappy.uncompress(stored, at, size, target, offset)
        : -1;
  }

  private static int copy(byte[] stored, int at, int size, byte[] target, int offset, int length) {
    System.arraycopy(stored, at, target, offset, Math.min(size, length));
    return size;
  }

  /** A little-endian int32 length, then a raw block. */
  private static final class Lz4Codec implements Codec {
    private static final LZ4SafeDecompressor BLOCKS =
        LZ4Factory.fastestInstance().safeDecompressor();

    @Override
    public int decompress(byte[] stored, int at, int size, byte[] target, int offset, int length)
        throws IOException {
      try {
        return size > Integer.BYTES
            ? BLOCKS.decompress(
                stored, at + Integer.BYTES, size - Integer.BYTES, target, offset, length)
            : -1;
      } catch (LZ4Exception e) {
        throw new IOException(e.getMessage(), e);
      }
    }
  }

  private static final class DeflateCodec implements Codec {
    private final Inflater inflater = new Inflater();

    @Override
    public int decompress(byte[] stored, int at, int size, byte[] target, int offset, int length)
        throws IOException {
      inflater.reset();
      inflater.setInput(stored, at, size);
      try {
        int inflated = inflater.inflate(target, offset, length);
        return inflater.finished() ? inflated : -1;
      } catch (DataFormatException e) {
        throw new IOException(e.getMessage(), e);
      }
    }

    @Override
    public void close() {
      inflater.end();
    }
  }

  private static final class ZstdCodec implements Codec {
    private final ZstdDecompressCtx context = new ZstdDecompressCtx();

    ZstdCodec(byte[] dictionary) throws IOException {
      try {
        if (dictionary.length > 0) {
          context.loadDict(dictionary);
        }
      } catch (ZstdException e) {
        context.close();
        throw new IOException(e.getMessage(), e);
      }
    }

    @Override
    public int decompress(byte[] stored, int at, int size, byte[] target, int offset, int length)
        throws IOException {
      try {
        return context.decompressByteArray(target, offset, length, stored, at, size);
      } catch (ZstdException e) {
        throw new IOException(e.getMessage(), e);
      }
    }

    @Override
    public void close() {
      context.close();
    }
  }
}
