package io.colonnade.jobs.ingest;

import io.colonnade.jobs.ingest.formats.FileRange;
import io.colonnade.jobs.ingest.formats.InputFiles;
import io.colonnade.jobs.ingest.formats.ParquetFormat;
import io.colonnade.jobs.ingest.formats.RecordFormat;
import io.colonnade.jobs.ingest.time.TimeParser;
import io.colonnade.storage.LocalPaths;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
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
    return InputFiles.find(
        arguments, conf, (path, length) -> recognise(path, length, conf, settings));
  }

  private static InputFile recognise(
      Path path, long length, Configuration conf, IngestSettings settings) throws IOException {
    FileRange file = FileRange.whole(path, settings.encoding());
    RecordFormat format = new Recogniser(file.name(), file, conf).format(settings.columns());
    boolean splittable =
        format instanceof ParquetFormat || (format.splittable() && file.isPlainText(conf));
    return new InputFile(
        path,
        file.encoding(),
        length,
        splittable,
        format,
        format.timeFormat(settings.timeFormat()));
  }

  String name() {
    return LocalPaths.show(path);
  }

  InputFile withTimeFormat(String other) {
    return new InputFile(path, encoding, length, splittable, format, other);
  }

  InputFile unsplit() {
    return new InputFile(path, encoding, length, false, format, timeFormat);
  }
}
