package io.colonnade.jobs.ingest.formats;

import io.colonnade.jobs.files.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.util.LineReader;
import org.jspecify.annotations.Nullable;

/** The lines of a range of a UTF-8 file, which may be compressed if it is read whole. */
public final class Lines implements Closeable {
  /** The longest record, in bytes. */
  static final int MAX_LENGTH = 1 << 20;

  private static final int BUFFER_SIZE = 1 << 16;

  private final LineReader reader;
  private final Text buffer = new Text();
  private final long end;
  private long position;

  public Lines(FileRange range, Configuration conf) throws IOException {
    CompressionCodec codec = codec(range.path(), conf);
    FSDataInputStream file = FileSystems.of(range.path(), conf).open(range.path());
    end = range.end();
    position = range.start();
    try {
      file.seek(position);
      InputStream bytes = codec == null ? file : codec.createInputStream(file);
      reader = new LineReader(bytes, BUFFER_SIZE);
      if (position > 0) {
        // The first line belongs to the previous range, which reads past its own end to finish it.
        position += reader.readLine(buffer, 0, Integer.MAX_VALUE);
      }
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** The compression that a file's name shows, in any letter case. */
  public static @Nullable CompressionCodec codec(Path file, Configuration conf) {
    String name = file.getName().toLowerCase(Locale.ROOT);
    return new CompressionCodecFactory(conf).getCodec(new Path("/" + name));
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
