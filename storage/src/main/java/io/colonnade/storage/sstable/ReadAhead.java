package io.colonnade.storage.sstable;

import io.colonnade.storage.table.Counters;

/** Fetches several consecutive chunks with one request, and decodes each when it is asked for. */
final class ReadAhead implements ChunkReader {
  /** A stored chunk is at most a quarter larger than its data, plus this. */
  private static final int MAX_OVERHEAD = 1024;

  private final ChunkLayout layout;
  private final ComponentFile file;
  private final ChunkLayout.Decoder decoder;
  private final int chunkLength;
  private byte[] stored = new byte[0];
  private long storedStart;
  private long storedEnd;
  private long expected;

  ReadAhead(Components files, ChunkLayout layout, Counters counters) {
    this.layout = layout;
    file = new ComponentFile(files, Component.DATA, counters);
    decoder = layout.newDecoder();
    chunkLength = layout.chunkLength();
  }

  @Override
  public int chunkLength() {
    return chunkLength;
  }

  @Override
  public void expect(long endPosition) {
    expected = Math.min(endPosition, layout.dataLength());
  }

  @Override
  public int read(long chunkStart, byte[] target, int offset) {
    long chunk = chunkStart / chunkLength;
    if (chunkStart < 0 || chunkStart >= layout.dataLength()) {
      throw layout.damaged(chunk, "the data ends before it");
    }
    long start = layout.offset(chunk);
    long end = layout.offset(chunk + 1);
    if (start < 0
        || end <= start
        || end > file.length()
        || end - start > chunkLength + chunkLength / 4 + MAX_OVERHEAD) {
      throw layout.damaged(
          chunk, "it cannot span bytes %d to %d of %d".formatted(start, end, file.length()));
    }
    if (start < storedStart || end > storedEnd) {
      fetch(chunk, start, end);
    }
    int length = (int) Math.min(chunkLength, layout.dataLength() - chunkStart);
    decoder.decode(
        chunk, stored, (int) (start - storedStart), (int) (end - start), target, offset, length);
    return length;
  }

  @Override
  public void close() {
    decoder.close();
    file.close();
  }

  private void fetch(long chunk, long start, long end) {
    long limit = Math.min(file.length(), start + file.requestBytes());
    long fetchEnd = end;
    for (long next = chunk + 1; next * chunkLength < expected; next++) {
      long nextEnd = layout.offset(next + 1);
      if (nextEnd <= fetchEnd || nextEnd > limit) {
        break;
      }
      fetchEnd = nextEnd;
    }
    int count = (int) (fetchEnd - start);
    if (stored.length < count) {
      // Requests differ a little in size, so a margin saves growing the buffer for each larger one.
      stored = new byte[(int) Math.min(file.length(), count + count / 4)];
    }
    storedEnd = storedStart;
    file.read(start, stored, 0, count);
    storedStart = start;
    storedEnd = fetchEnd;
  }
}
