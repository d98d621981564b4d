package io.colonnade.jobs.ingest.formats;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;
import org.jspecify.annotations.Nullable;

/** The lines of a range of a text file, which may be compressed if it is read whole. */
public final class Lines implements Closeable {
  /** The longest record, in bytes. */
  static final int MAX_LENGTH = 1 << 20;

  private static final int BUFFER_SIZE = 1 << 16;

  private final LineReader reader;
  private final Text buffer = new Text();
  private final long end;
  private long position;

  public Lines(FileRange range, Configuration conf) throws IOException {
    reader = new LineReader(range.text(conf), BUFFER_SIZE);
    end = range.end();
    position = range.start();
    try {
      if (position > 0) {
        // The first line belongs to the previous range, which reads past its own end to finish it.
        position += reader.readLine(buffer, 0, Integer.MAX_VALUE);
      }
    } catch (IOException e) {
      reader.close();
      throw e;
    }
  }

  /** The next line without its ending, or null after the last. */
  public @Nullable String next() throws IOException {
    int consumed = position > end ? 0 : reader.readLine(buffer, MAX_LENGTH + 1, 2 * MAX_LENGTH);
    if (consumed == 0) {
      return null;
    }
    if (buffer.getLength() > MAX_LENGTH) {
      throw new IOException("a line is longer than the limit of 1 MiB");
    }
    position += consumed;
    String line = new String(buffer.getBytes(), 0, buffer.getLength(), StandardCharsets.UTF_8);
    return line.startsWith("\uFEFF") ? line.substring(1) : line;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
