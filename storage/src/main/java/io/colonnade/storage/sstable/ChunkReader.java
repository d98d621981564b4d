package io.colonnade.storage.sstable;

/** Reads Data.db a verified chunk at a time. Positions are uncompressed. For one thread. */
public interface ChunkReader extends AutoCloseable {
  /** The length of every chunk but the last; a power of two. */
  int chunkLength();

  /**
   * Decodes into {@code target}, which must have room, the chunk that starts at this multiple of
   * {@link #chunkLength}, and returns its length. Asking for one past the end is reported as
   * damage.
   */
  int read(long chunkStart, byte[] target, int offset);

  /**
   * Announces that the caller will read up to about this position. Otherwise nothing is read ahead.
   */
  void expect(long endPosition);

  @Override
  void close();
}
