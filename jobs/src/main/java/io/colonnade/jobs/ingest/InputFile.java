package io.colonnade.jobs.ingest;

import io.colonnade.jobs.files.FileSystems;
import io.colonnade.jobs.ingest.formats.FileRange;
import io.colonnade.jobs.ingest.formats.ParquetFormat;
import io.colonnade.jobs.ingest.formats.RecordFormat;
import io.colonnade.jobs.ingest.time.TimeParser;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.LocalPaths;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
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
    Path path,
    @Nullable String encoding,
    long length,
    boolean splittable,
    RecordFormat format,
    @Nullable String timeFormat)
    implements Serializable {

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
      FileRange file = FileRange.whole(path, settings.encoding());
      RecordFormat format = new Recogniser(name(path), file, conf).format(settings.columns());
      boolean transcoded = file.encoding() != null && !(format instanceof ParquetFormat);
      boolean splittable = format.splittable() && !transcoded && file.codec(conf) == null;
      return new InputFile(
          path,
          file.encoding(),
          length,
          splittable,
          format,
          format.timeFormat(settings.timeFormat()));
    } catch (IOException e) {
      throw unreadable(name(path), e);
    }
  }

  static ColonnadeException unreadable(String name, IOException cause) {
    return new ColonnadeException("Cannot read " + name + ": " + cause.getMessage(), cause);
  }

  private static String name(Path path) {
    return LocalPaths.show(path);
  }

  String name() {
    return name(path);
  }

  InputFile withTimeFormat(String other) {
    return new InputFile(path, encoding, length, splittable, format, other);
  }

  InputFile unsplit() {
    return new InputFile(path, encoding, length, false, format, timeFormat);
  }
}
