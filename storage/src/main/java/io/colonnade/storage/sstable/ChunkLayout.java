package io.colonnade.storage.sstable;

import io.colonnade.storage.ColonnadeException;

/** Where the chunks of a Data.db lie and how each is verified. Shared by all its readers. */
abstract class ChunkLayout {
  private static final int MAX_CHUNK_LENGTH = 64 << 20;

  abstract int chunkLength();

  abstract long dataLength();

  /** A chunk's position in the file. For the number after the last chunk, where the last ends. */
  abstract long offset(long chunk);

  abstract Decoder newDecoder();

  /** The error for a chunk that fails, naming every file that may be to blame. */
  abstract ColonnadeException damaged(long chunk, String what);

  /** Frees what can be loaded again. */
  void release() {}

  final long chunks() {
    return (dataLength() + chunkLength() - 1) / chunkLength();
  }

  static int readChunkLength(ByteInput in) {
    int length = in.readInt();
    if (length <= 0 || length > MAX_CHUNK_LENGTH || Integer.bitCount(length) != 1) {
      throw in.damaged(
          "the chunk length %d is no power of two up to %d".formatted(length, MAX_CHUNK_LENGTH));
    }
    return length;
  }

  /** Verifies stored chunks and turns them into data. For one thread. */
  interface Decoder extends AutoCloseable {
    void decode(long chunk, byte[] stored, int at, int size, byte[] target, int offset, int length);

    @Override
    default void close() {}
  }
}
