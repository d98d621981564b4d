package io.colonnade.storage.sstable.decoder;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.VarInt;
import io.colonnade.storage.sstable.ChunkReader;
import java.util.Arrays;

/** The uncompressed bytes of one Data.db around a read position. */
public final class DataWindow {
  /** Spare bytes after the data, so that a decoder may read a few vints before it checks bounds. */
  static final int SLACK = 64;

  private static final int MAX_ROW_BYTES = 1 << 30;

  /** What a scan decodes between two fills: small enough for the processor's cache. */
  private static final int SCAN_BYTES = 48 << 10;

  /** With fewer bytes than this left, a block of plain rows would be too short to be worthwhile. */
  private static final int LOW_BYTES = 4 << 10;

  private final OpenFile file;
  private final long length;

  private byte[] bytes = new byte[SLACK];
  private int position;
  private int limit;
  private long start;
  private long lastSeek;
  private long scanEnd;

  DataWindow(OpenFile file) {
    this.file = file;
    this.length = file.sstable().dataLength();
  }

  /** The buffer. {@link #require} may replace it, or move its content. */
  byte[] bytes() {
    return bytes;
  }

  int position() {
    return position;
  }

  int limit() {
    return limit;
  }

  long filePosition() {
    return start + position;
  }

  boolean atEnd() {
    return filePosition() >= length;
  }

  void skip(int count) {
    position += count;
  }

  /** Announces that everything up to about this position will be read. */
  public void scanTo(long end) {
    scanEnd = end;
  }

  void seek(long target) {
    if (target < 0 || target > length) {
      throw corrupt("the index points to " + target + ", outside the data");
    }
    if (target >= start && target <= start + limit) {
      position = (int) (target - start);
      return;
    }
    int chunkLength = file.data().chunkLength();
    start = target - target % chunkLength;
    position = (int) (target - start);
    limit = 0;
    lastSeek = start;
  }

  /** Makes {@code count} bytes available from the position on. */
  void require(long count) {
    if (count > limit - position) {
      fill(count);
    }
  }

  /** Fills a window that is nearly used up, if what follows will be read anyway. */
  void topUp() {
    if (limit - position < LOW_BYTES && start + limit < scanEnd) {
      fill(Math.min(LOW_BYTES, length - filePosition()));
    }
  }

  /** The unsigned byte at a distance from the position. */
  int byteAt(int distance) {
    require(distance + 1L);
    return bytes[position + distance] & 0xFF;
  }

  /**
   * The size of the vint at a distance from the position. It also makes the whole vint available.
   */
  int varIntSizeAt(int distance) {
    int size = VarInt.sizeAt((byte) byteAt(distance));
    require((long) distance + size);
    return size;
  }

  public ColonnadeException corrupt(String what) {
    return file.sstable().corrupt(filePosition(), what);
  }

  private void fill(long count) {
    if (count > length - filePosition()) {
      throw corrupt("the data ends inside a partition");
    }
    if (count > MAX_ROW_BYTES) {
      throw corrupt("a row has " + count + " bytes; the limit is " + MAX_ROW_BYTES);
    }
    int consumed = Math.min(position, limit);
    System.arraycopy(bytes, consumed, bytes, 0, limit - consumed);
    start += consumed;
    position -= consumed;
    limit -= consumed;

    // Read-ahead doubles with the distance from the last seek, unless the end is known.
    long sinceSeek = start + limit - lastSeek;
    long ahead = Math.min(SCAN_BYTES, Math.min(sinceSeek / 2, length - filePosition()));
    long wanted = position + Math.max(count, ahead);
    ChunkReader data = file.data();
    long readAhead = Math.min(file.maxReadAhead(), Math.max(scanEnd - start - wanted, sinceSeek));
    data.expect(Math.min(length, start + wanted + readAhead));
    while (limit < wanted) {
      long needed = limit + Math.min(data.chunkLength(), length - start - limit) + SLACK;
      if (needed > bytes.length) {
        bytes = Arrays.copyOf(bytes, (int) Math.max(needed, Math.min(wanted, 2L * bytes.length)));
      }
      int read = data.read(start + limit, bytes, limit);
      if (read <= 0) {
        throw corrupt("a chunk is empty");
      }
      limit += read;
    }
  }
}
