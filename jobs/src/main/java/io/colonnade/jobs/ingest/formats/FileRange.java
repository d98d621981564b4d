package io.colonnade.jobs.ingest.formats;

import io.colonnade.jobs.files.FileSystems;
import io.colonnade.storage.LocalPaths;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/**
 * The records of a file that begin in a range of its bytes.
 *
 * @param encoding null for UTF-8; a file in any other is read whole
 */
public record FileRange(Path path, @Nullable String encoding, long start, long end)
    implements Serializable {
  public static FileRange whole(Path path, @Nullable String encoding) {
    return new FileRange(path, encoding, 0, Long.MAX_VALUE);
  }

  public String name() {
    return LocalPaths.show(path);
  }

  /** Cuts a whole file into ranges of at most about {@code size} bytes. */
  public List<FileRange> cut(long length, long size) {
    long count = (length + size - 1) / size;
    long step = length / count;
    return LongStream.range(0, count)
        .mapToObj(
            i -> new FileRange(path, encoding, i * step, i == count - 1 ? end : (i + 1) * step))
        .toList();
  }

  /** Whether text can be read from any byte on, since it is neither compressed nor transcoded. */
  public boolean isPlainText(Configuration conf) {
    return encoding == null && codec(conf) == null;
  }

  /** The compression that the file's name shows, in any letter case. */
  public @Nullable CompressionCodec codec(Configuration conf) {
    String name = path.getName().toLowerCase(Locale.ROOT);
    return new CompressionCodecFactory(conf).getCodec(new Path("/" + name));
  }

  /** The uncompressed bytes from the start of the range on. */
  public InputStream bytes(Configuration conf) throws IOException {
    CompressionCodec codec = codec(conf);
    FSDataInputStream file = FileSystems.of(path, conf).open(path);
    try {
      file.seek(start);
      return codec == null ? file : codec.createInputStream(file);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** As {@link #bytes}, in UTF-8. */
  public InputStream text(Configuration conf) throws IOException {
    return encoding == null
        ? bytes(conf)
        : ReaderInputStream.builder()
            .setReader(new InputStreamReader(bytes(conf), Charset.forName(encoding).newDecoder()))
            .setCharset(StandardCharsets.UTF_8)
            .get();
  }
}
