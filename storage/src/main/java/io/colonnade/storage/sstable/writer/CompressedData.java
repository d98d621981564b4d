package io.colonnade.storage.sstable.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.sstable.ByteOutput;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;

/**
 * Data.db with its CompressionInfo.db and Digest.crc32. A chunk is its little-endian int32 length
 * before compression, an LZ4 block, and the CRC32 of both.
 */
final class CompressedData implements Closeable {
  private static final int CHUNK_BYTES = 16 << 10;
  private static final int WRITE_BYTES = 256 << 10;

  private final OutputStream stream;
  private final LZ4Compressor compressor = LZ4Factory.fastestInstance().fastCompressor();
  private final byte[] block = new byte[compressor.maxCompressedLength(CHUNK_BYTES)];
  private final ByteOutput plain = new ByteOutput();
  private final ByteOutput chunks = new ByteOutput();
  private final ByteOutput chunkOffsets = new ByteOutput();
  private final CRC32 digest = new CRC32();
  private long consumed;
  private long stored;

  CompressedData(OutputStream stream) {
    this.stream = stream;
  }

  /** The buffer for uncompressed data. Call {@link #compressIfFull} between rows. */
  ByteOutput out() {
    return plain;
  }

  /** The position in the uncompressed data. */
  long position() {
    return consumed + plain.size();
  }

  long storedLength() {
    return stored;
  }

  void compressIfFull() throws IOException {
    if (plain.size() >= WRITE_BYTES) {
      compress(plain.size() - plain.size() % CHUNK_BYTES);
    }
  }

  void finish() throws IOException {
    compress(plain.size());
    stream.close();
  }

  byte[] compressionInfo(SSTableFormat format) {
    ByteOutput info = new ByteOutput();
    info.putUtf("LZ4Compressor");
    info.putInt(0); // options
    info.putInt(CHUNK_BYTES);
    if (format == SSTableFormat.NB) {
      info.putInt(Integer.MAX_VALUE); // no chunk is stored raw
    }
    info.putLong(consumed);
    info.putInt(chunkOffsets.size() / Long.BYTES);
    info.put(chunkOffsets);
    return info.toArray();
  }

  byte[] digest() {
    return Long.toString(digest.getValue()).getBytes(UTF_8);
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }

  private void compress(int length) throws IOException {
    for (int at = 0; at < length; at += CHUNK_BYTES) {
      int size = Math.min(CHUNK_BYTES, length - at);
      int start = chunks.size();
      chunkOffsets.putLong(stored + start);
      chunks.putInt(Integer.reverseBytes(size));
      chunks.put(block, 0, compressor.compress(plain.bytes(), at, size, block, 0));
      chunks.putChecksum(start);
    }
    plain.discard(length);
    consumed += length;
    stored += chunks.size();
    digest.update(chunks.bytes(), 0, chunks.size());
    chunks.drainTo(stream);
  }
}
