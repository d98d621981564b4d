package io.colonnade.storage.sstable;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.table.Counters;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Uncompressed data. CRC.db holds a chunk length and each chunk's CRC32. Without it there is only
 * Digest.crc32, which covers the whole file. That is checked when the first chunk is read, as it is
 * in every full scan, or when any chunk of a small file is.
 */
final class PlainLayout extends ChunkLayout {
  private static final int DEFAULT_CHUNK_LENGTH = 64 << 10;
  private static final long SMALL_FILE = 16 << 20;
  private static final int MAX_DIGEST_BYTES = 32;

  private final Components files;
  private final int chunkLength;
  private final @Nullable ChunkTable checksums;
  private boolean digestMatched;

  PlainLayout(Components files) {
    this.files = files;
    if (!files.has(Component.CRC)) {
      chunkLength = DEFAULT_CHUNK_LENGTH;
      checksums = null;
      return;
    }
    try (FileInput in = new FileInput(files, Component.CRC)) {
      chunkLength = readChunkLength(in);
      if (in.remaining() / Integer.BYTES < chunks()) {
        throw damaged(in.remaining() / Integer.BYTES, "it has no checksum");
      }
      checksums = new ChunkTable(files, Component.CRC, in.position(), Integer.BYTES);
    }
  }

  @Override
  int chunkLength() {
    return chunkLength;
  }

  @Override
  long dataLength() {
    return files.length(Component.DATA);
  }

  @Override
  long offset(long chunk) {
    return Math.min(chunk * chunkLength, dataLength());
  }

  @Override
  ColonnadeException damaged(long chunk, String what) {
    return new ColonnadeException(
        "%s or its CRC.db is damaged at chunk %d: %s".formatted(files.name(), chunk, what));
  }

  @Override
  Decoder newDecoder() {
    CRC32 crc = new CRC32();
    return (chunk, stored, at, size, target, offset, length) -> {
      if (checksums != null) {
        crc.reset();
        crc.update(stored, at, size);
        if ((int) crc.getValue() != checksums.get(chunk)) {
          throw damaged(chunk, "its checksum does not match");
        }
      } else if (files.has(Component.DIGEST) && (chunk == 0 || dataLength() <= SMALL_FILE)) {
        checkDigest();
      }
      System.arraycopy(stored, at, target, offset, length);
    };
  }

  private synchronized void checkDigest() {
    if (digestMatched) {
      return;
    }
    try (ComponentFile data = new ComponentFile(files, Component.DATA, new Counters());
        FileInput digest = new FileInput(files, Component.DIGEST)) {
      byte[] expected = digest.readBytes((int) Math.min(digest.length(), MAX_DIGEST_BYTES));
      digestMatched = new String(expected, US_ASCII).strip().equals(Long.toString(data.crc32()));
    }
    if (!digestMatched) {
      throw new ColonnadeException(
          files.name() + " or its Digest.crc32 is damaged: the checksum does not match");
    }
  }
}
