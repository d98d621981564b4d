package io.colonnade.storage.sstable;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.BigEndian;
import java.io.IOException;
import java.util.zip.CRC32;

/**
 * Compressed data: chunks, each followed by the CRC32 of its stored bytes. CompressionInfo.db holds
 * the compressor, its options, the chunk length, from {@code na} on the size at which a chunk is
 * stored raw, the data's length, and the chunks' count and offsets. It may also hold a {@link
 * CompressionDictionary}.
 */
final class CompressedLayout extends ChunkLayout {
  /** The most that an empty chunk can take up with any compressor, including its checksum. */
  private static final int MAX_EMPTY_CHUNK = 24;

  private final Components files;
  private final Compressor compressor;
  private final CompressionDictionary dictionary;
  private final int chunkLength;
  private final int rawFrom;
  private final long dataLength;
  private final int storedChunks;
  private final ChunkTable offsets;

  CompressedLayout(Components files) {
    this.files = files;
    try (FileInput in = new FileInput(files, Component.COMPRESSION_INFO)) {
      compressor =
          Compressor.named(
              new String(in.readBytes(in.readShort()), UTF_8),
              files.path(Component.COMPRESSION_INFO));
      dictionary = new CompressionDictionary(files);
      dictionary.readOptions(in);
      chunkLength = readChunkLength(in);
      rawFrom = files.version().hasMaxCompressedLength() ? in.readInt() : Integer.MAX_VALUE;
      dataLength = in.readLong();
      storedChunks = in.readInt();
      long offsetBytes = (long) storedChunks * Long.BYTES;
      in.require(offsetBytes);
      offsets = new ChunkTable(files, Component.COMPRESSION_INFO, in.position(), Long.BYTES);
      long offsetsEnd = in.position() + offsetBytes;
      offsets.takeIfShort(in);
      if (in.seek(offsetsEnd).remaining() > 0 && files.version().mayEndWithDictionary()) {
        dictionary.readTrailer(in);
      } else if (in.remaining() > 0) {
        throw in.damaged("bytes follow its chunk offsets");
      }
      if (dataLength <= 0 || dataLength > (long) storedChunks * chunkLength || !restIsEmpty()) {
        throw in.damaged("its chunks do not add up to " + dataLength + " bytes");
      }
    }
  }

  @Override
  int chunkLength() {
    return chunkLength;
  }

  @Override
  long dataLength() {
    return dataLength;
  }

  @Override
  long offset(long chunk) {
    return chunk == storedChunks ? files.length(Component.DATA) : offsets.get(chunk);
  }

  @Override
  ColonnadeException damaged(long chunk, String what) {
    return new ColonnadeException(
        "%s or its CompressionInfo.db is damaged at chunk %d: %s"
            .formatted(files.name(), chunk, what));
  }

  @Override
  Decoder newDecoder() {
    try {
      return new Decompressor(compressor.newCodec(dictionary.bytes()));
    } catch (IOException e) {
      throw damaged(0, "the dictionary cannot be loaded: " + e.getMessage());
    }
  }

  @Override
  void release() {
    dictionary.release();
  }

  /** Compaction can leave empty chunks after the data. */
  private boolean restIsEmpty() {
    long extra = storedChunks - chunks();
    return extra == 0 || files.length(Component.DATA) - offset(chunks()) <= extra * MAX_EMPTY_CHUNK;
  }

  private final class Decompressor implements Decoder {
    private final CRC32 crc = new CRC32();
    private final Compressor.Codec codec;

    Decompressor(Compressor.Codec codec) {
      this.codec = codec;
    }

    @Override
    public void decode(
        long chunk, byte[] stored, int at, int size, byte[] target, int offset, int length) {
      int payload = size - Integer.BYTES;
      if (payload <= 0) {
        throw damaged(chunk, "it is empty");
      }
      crc.reset();
      crc.update(stored, at, payload);
      if ((int) crc.getValue() != BigEndian.getInt(stored, at + payload)) {
        throw damaged(chunk, "its checksum does not match");
      }
      // Only its size marks a chunk as raw, so a short last chunk is padded to that size.
      if (payload >= rawFrom && payload == Math.max(length, rawFrom)) {
        System.arraycopy(stored, at, target, offset, length);
        return;
      }
      try {
        if (codec.decompress(stored, at, payload, target, offset, length) != length) {
          throw damaged(chunk, "it does not hold " + length + " bytes");
        }
      } catch (IOException e) {
        throw damaged(chunk, "it does not decompress: " + e.getMessage());
      }
    }

    @Override
    public void close() {
      codec.close();
    }
  }
}
