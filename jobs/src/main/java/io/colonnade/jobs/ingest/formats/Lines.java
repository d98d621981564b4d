package io.colonnade.jobs.ingest.formats;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The lines of a range of a text file, which may be compressed if it is read whole. */
public final class Lines implements Closeable {
  /** The longest record, in bytes. */
  static final int MAX_LENGTH = 1 << 20;

  private static final int BUFFER_SIZE = 1 << 16;
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

  private final InputStream in;
  private final long end;
  private final TextSpan line = new TextSpan();

  /** The bytes from {@code at} to {@code limit} are unread. */
  private byte[] buffer = new byte[BUFFER_SIZE];

  private int at;
  private int limit;

  /** Where in the file the buffer starts. */
  private long offset;

  public Lines(FileRange range, Configuration conf) throws IOException {
    in = range.text(conf);
    end = range.end();
    offset = range.start();
    try {
      if (offset > 0) {
        // The first line belongs to the previous range, which reads past its own end to finish it.
        advance();
      }
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** The next line without its ending, or null after the last. */
  public @Nullable String next() throws IOException {
    return advance() == null ? null : line.toString();
  }

  /** As {@link #next}, but valid only until the next call. */
  @Nullable TextSpan advance() throws IOException {
    if (offset + at > end) {
      return null;
    }
    int length = lineEnd(at) - at;
    // One byte past the ending must be in view, to tell CR from CRLF.
    while (at + length + 1 >= limit && length <= MAX_LENGTH && fill()) {
      length = lineEnd(at + length) - at;
    }
    if (length > MAX_LENGTH) {
      throw new IOException("a line is longer than the limit of 1 MiB");
    }
    if (at == limit) {
      return null;
    }
    int start = at;
    at += length;
    line.set(buffer, startsWithMark(start, length) ? start + BYTE_ORDER_MARK.length : start, at);
    boolean crlf = at + 1 < limit && buffer[at] == '\r' && buffer[at + 1] == '\n';
    at = Math.min(limit, at + (crlf ? 2 : 1));
    return line;
  }

  private boolean startsWithMark(int start, int length) {
    int size = BYTE_ORDER_MARK.length;
    return buffer[start] < 0
        && length >= size
        && Arrays.equals(buffer, start, start + size, BYTE_ORDER_MARK, 0, size);
  }

  private int lineEnd(int from) {
    return line.set(buffer, from, limit).findLineEnd(from);
  }

  /** Moves the unread bytes to the front and reads more. False at the end of the file. */
  private boolean fill() throws IOException {
    if (at > 0) {
      System.arraycopy(buffer, at, buffer, 0, limit - at);
      offset += at;
      limit -= at;
      at = 0;
    } else if (limit == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * limit);
    }
    int read = in.read(buffer, limit, buffer.length - limit);
    limit += Math.max(read, 0);
    return read >= 0;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
