package io.colonnade.jobs.ingest;

import io.colonnade.jobs.files.FileSystems;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file to ingest, with all that is known of how to read it.
 *
 * @param timeFormat as for {@link TimeParser}
 */
record InputFile(
    Path path, long length, boolean splittable, Layout layout, @Nullable String timeFormat)
    implements Serializable {
  private static final int HEAD_LINES = 100;
  private static final byte[] PARQUET_MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  /** The files that the arguments name, in their order; those of a folder or glob by name. */
  static List<InputFile> find(List<String> arguments, Configuration conf, IngestSettings settings) {
    List<InputFile> files = new ArrayList<>();
    for (String argument : arguments) {
      Map<Path, Long> lengths = new TreeMap<>();
      try {
        Path path = FileSystems.path(argument);
        FileSystem fs = FileSystems.of(path, conf);
        collect(fs, Globs.expand(fs, path, InputFile::isVisible), lengths);
      } catch (IOException e) {
        throw unreadable(argument, e);
      }
      if (lengths.isEmpty()) {
        throw new ColonnadeException("No file found at " + argument);
      }
      lengths.forEach((path, length) -> files.add(recognise(path, length, conf, settings)));
    }
    return files;
  }

  private static void collect(FileSystem fs, List<FileStatus> found, Map<Path, Long> lengths)
      throws IOException {
    for (FileStatus status : found) {
      if (status.isDirectory()) {
        collect(fs, List.of(fs.listStatus(status.getPath(), InputFile::isVisible)), lengths);
      } else {
        lengths.put(status.getPath(), status.getLen());
      }
    }
  }

  private static boolean isVisible(Path path) {
    return !path.getName().startsWith(".") && !path.getName().startsWith("_");
  }

  private static InputFile recognise(
      Path path, long length, Configuration conf, IngestSettings settings) {
    if (length == 0) {
      throw new ColonnadeException(name(path) + " is empty, or a pipe, which cannot be read twice");
    }
    try {
      boolean splittable = Lines.codec(path, conf) == null;
      Layout layout =
          isParquet(path, conf)
              ? ParquetLayout.recognise(name(path), path, conf, settings)
              : textLayout(path, conf, settings);
      return new InputFile(path, length, splittable, layout, settings.timeFormat());
    } catch (IOException e) {
      throw unreadable(name(path), e);
    }
  }

  private static boolean isParquet(Path path, Configuration conf) throws IOException {
    try (FSDataInputStream in = FileSystems.of(path, conf).open(path)) {
      return Arrays.equals(in.readNBytes(PARQUET_MAGIC.length), PARQUET_MAGIC);
    }
  }

  private static Layout textLayout(Path path, Configuration conf, IngestSettings settings)
      throws IOException {
    List<String> head = new ArrayList<>();
    try (Lines lines = new Lines(Stretch.whole(path), conf)) {
      for (String line = lines.next();
          line != null && head.size() < HEAD_LINES;
          line = lines.next()) {
        head.add(line);
      }
    }
    String first =
        head.stream()
            .filter(line -> !line.isBlank())
            .findFirst()
            .orElseThrow(() -> new ColonnadeException(name(path) + " is empty"));
    if (first.indexOf('\0') >= 0) {
      throw new ColonnadeException(name(path) + " is not UTF-8 text. Save it as CSV in UTF-8");
    }
    return JsonLayout.suits(head)
        ? JsonLayout.recognise(name(path), head, settings)
        : CsvLayout.recognise(name(path), head, settings);
  }

  static ColonnadeException unreadable(String name, IOException cause) {
    return new ColonnadeException("Cannot read " + name + ": " + cause.getMessage(), cause);
  }

  private static String name(Path path) {
    return FileSystems.name(path);
  }

  String name() {
    return name(path);
  }

  InputFile withTimeFormat(String format) {
    return new InputFile(path, length, splittable, layout, format);
  }

  InputFile unsplit() {
    return new InputFile(path, length, false, layout, timeFormat);
  }
}
