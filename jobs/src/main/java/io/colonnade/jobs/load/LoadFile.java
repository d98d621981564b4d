package io.colonnade.jobs.load;

import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.ingest.formats.CsvHeader;
import io.colonnade.jobs.ingest.formats.FileRange;
import io.colonnade.jobs.ingest.formats.FileStart;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.jspecify.annotations.Nullable;

/**
 * A file to load, with all that is known of how to read it.
 *
 * @param header null unless it is CSV
 * @param footer null unless it is Parquet
 * @param byLine whether it is JSON Lines
 * @param folderValues the columns that its folders set, as in {@code day=2024-04-13}
 * @param timeFormat as for {@link TimeParser}
 */
record LoadFile(
    FileRange whole,
    long length,
    @Nullable CsvHeader header,
    ParquetSource.@Nullable Footer footer,
    boolean byLine,
    Map<Integer, String> folderValues,
    boolean splittable,
    @Nullable String timeFormat)
    implements Serializable {
  private static final Pattern JSON = Pattern.compile("\\{|\\[\\s*+([{\\[\\]]|$)");

  /** Finds the format by the content, and refuses a header that does not fit the table. */
  static LoadFile recognise(Path path, long length, Configuration conf, LoadSettings settings)
      throws IOException {
    FileRange whole = FileRange.whole(path, settings.encoding());
    FileStart start = FileStart.of(whole, conf);
    Target target = settings.target();
    Map<Integer, String> folderValues = folderValues(path, target);
    CsvHeader header = null;
    ParquetSource.Footer footer = null;
    boolean byLine = false;
    try {
      if (start.isZip()) {
        throw new IOException(
            "it is a ZIP file or an Excel workbook. Unpack it, or save it as CSV");
      } else if (start.isParquet()) {
        footer = ParquetSource.Footer.of(path, conf);
        target.match(footer.names(), folderValues.keySet());
      } else if (!JSON.matcher(start.text()).lookingAt()) {
        header = CsvHeader.find(start.lines(), target::likeness);
        target.match(header.names(), folderValues.keySet());
      } else if (start.text().startsWith("{")) {
        byLine =
            start.lines().stream()
                .filter(line -> !line.isBlank())
                .limit(2)
                .anyMatch(JsonSource::isObject);
      }
    } catch (BadLineException misfit) {
      throw new ColonnadeException("Cannot load " + whole.name() + ": " + misfit.getMessage());
    }
    boolean splittable = (header != null || byLine) && whole.isPlainText(conf);
    return new LoadFile(
        whole, length, header, footer, byLine, folderValues, splittable, settings.timeFormat());
  }

  private static Map<Integer, String> folderValues(Path file, Target target) {
    Map<Integer, String> values = new HashMap<>();
    for (Path folder = file.getParent();
        folder.getName().contains("=");
        folder = folder.getParent()) {
      String[] parts = folder.getName().split("=", 2);
      int column = target.columnOf(ExternalCatalogUtils.unescapePathName(parts[0]));
      if (column >= 0 && !parts[1].equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME())) {
        values.putIfAbsent(column, ExternalCatalogUtils.unescapePathName(parts[1]));
      }
    }
    return values;
  }

  /** The records of a range of a text file. */
  FieldSource open(FileRange range, Configuration conf) throws IOException {
    if (header != null) {
      return new CsvSource(range, conf, header);
    }
    return byLine ? new JsonSource.ByLine(range, conf) : new JsonSource.Streamed(range, conf);
  }

  LoadFile with(boolean canSplit, @Nullable String format) {
    return new LoadFile(whole, length, header, footer, byLine, folderValues, canSplit, format);
  }
}
