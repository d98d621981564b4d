package io.colonnade.jobs.ingest.formats;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Readings as separated values under a header. */
public record CsvFormat(Columns columns, CsvHeader header) implements RecordFormat {
  private static final int MAX_LINES_IN_RECORD = 100;

  /** The header is the first row that names the most of pet, time and rate. */
  public static CsvFormat recognise(String file, List<String> head, ColumnChoice choice) {
    CsvHeader header = CsvHeader.find(head, names -> Columns.likeness(names, choice));
    Columns columns = Columns.find(file, header.names(), choice);
    boolean samsung = head.get(0).startsWith("com.samsung.") && choice.zoneColumn() == null;
    return new CsvFormat(samsung ? columns.inUtc() : columns, header);
  }

  @Override
  public Records open(FileRange range, Configuration conf) throws IOException {
    return new Reader(range, conf);
  }

  private final class Reader extends CsvRecords {
    private final int minimumWidth = columns.minimumWidth();
    private final boolean timeStartsWithDigit =
        columns.names().get(columns.time()).matches("(?s)\\d.*");

    Reader(FileRange range, Configuration conf) throws IOException {
      super(range, conf, header, MAX_LINES_IN_RECORD);
    }

    @Override
    public @Nullable List<String> cells() throws IOException {
      CsvCells cells = cut(minimumWidth);
      return cells == null || repeatsHeader(cells) ? null : cells;
    }

    /** Files that were joined end to end repeat their header. */
    private boolean repeatsHeader(CsvCells cells) throws IOException {
      List<String> names = columns.names();
      if (cells.startsWithDigit(columns.time()) != timeStartsWithDigit
          || !cells.get(columns.time()).equalsIgnoreCase(names.get(columns.time()))) {
        return false;
      }
      for (int i = 0; i < names.size(); i++) {
        if (columns.isUsed(i) && !Cells.at(cells, i).equalsIgnoreCase(names.get(i))) {
          throw new IOException(
              "the header \"%s\" follows one with other columns. Ingest the parts as separate files"
                  .formatted(BadLineException.shown(text())));
        }
      }
      return true;
    }
  }
}
