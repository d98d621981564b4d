package io.colonnade.jobs.ingest.formats;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Separated values under a header.
 *
 * @param headerLine the number of the header's last line; those above the header are titles
 */
public record CsvFormat(Columns columns, char separator, int headerLine) implements RecordFormat {
  private static final char[] SEPARATORS = {',', ';', '\t', '|'};
  private static final int MAX_LINES_IN_RECORD = 100;
  private static final int MAX_LINES_IN_HEADER = 10;

  /** A row that may be the header, with the number of its last line. */
  private record Candidate(List<String> names, char separator, int lastLine) {
    /** Null if the row is blank, or does not fit the separator. */
    static @Nullable Candidate at(List<String> head, int line, char separator) {
      int limit = Math.min(head.size(), line + MAX_LINES_IN_HEADER);
      try {
        for (int end = line + 1; end <= limit; end++) {
          List<String> cells = Cells.split(String.join("\n", head.subList(line, end)), separator);
          if (cells != null) {
            int width = Cells.width(cells);
            return width == 0 ? null : new Candidate(oneLineEach(cells, width), separator, end);
          }
        }
        return null;
      } catch (BadLineException wrongSeparator) {
        return null;
      }
    }

    private static List<String> oneLineEach(List<String> cells, int width) {
      return cells.stream().limit(width).map(name -> name.replace('\n', ' ')).toList();
    }

    int score(ColumnChoice choice) {
      return Columns.likeness(names, choice);
    }
  }

  /** The header is the first row that names the most of pet, time and rate. */
  public static CsvFormat recognise(String file, List<String> head, ColumnChoice choice) {
    Candidate header = new Candidate(List.of(), SEPARATORS[0], 0);
    int best = -1;
    for (int line = 0; line < head.size(); line++) {
      for (char separator : SEPARATORS) {
        Candidate row = Candidate.at(head, line, separator);
        if (row != null && row.score(choice) > best) {
          header = row;
          best = row.score(choice);
        }
      }
    }
    Columns columns = Columns.find(file, header.names, choice);
    boolean samsung = head.get(0).startsWith("com.samsung.") && choice.zoneColumn() == null;
    return new CsvFormat(samsung ? columns.inUtc() : columns, header.separator, header.lastLine);
  }

  @Override
  public Records open(FileRange range, Configuration conf) throws IOException {
    return new Reader(new Lines(range, conf), range.start() == 0 ? headerLine : 0);
  }

  private final class Reader extends LineRecords {
    private final int linesAboveData;
    private boolean spansLines;

    Reader(Lines source, int linesAboveData) {
      super(source);
      this.linesAboveData = linesAboveData;
    }

    @Override
    public @Nullable List<String> cells() throws IOException {
      if (lines() <= linesAboveData) {
        return null;
      }
      List<String> cells = Cells.split(text(), separator);
      if (cells == null) {
        cells = continueRecord();
      }
      int width = Cells.width(cells);
      List<String> names = columns.names();
      if (width > names.size() || (width > 0 && cells.size() < columns.minimumWidth())) {
        throw new BadLineException(
            "it has %d cell%s and the header has %d"
                .formatted(width, width == 1 ? "" : "s", names.size()));
      }
      return width == 0 || repeatsHeader(cells) ? null : cells;
    }

    /** Files that were joined end to end repeat their header. */
    private boolean repeatsHeader(List<String> cells) throws IOException {
      List<String> names = columns.names();
      if (!cells.get(columns.time()).equalsIgnoreCase(names.get(columns.time()))) {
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

    /** Adds lines until the open quote closes. If it does not, they are records of their own. */
    private List<String> continueRecord() throws IOException {
      spansLines = true;
      List<String> taken = new ArrayList<>();
      StringBuilder record = new StringBuilder(text());
      try {
        while (taken.size() < MAX_LINES_IN_RECORD && record.length() <= Lines.MAX_LENGTH) {
          String line = takeLine();
          if (line == null) {
            break;
          }
          taken.add(line);
          record.append('\n').append(line);
          List<String> cells =
              line.contains("\"") ? Cells.split(record.toString(), separator) : null;
          if (cells != null) {
            extend(record.toString(), taken.size());
            taken.clear();
            return cells;
          }
        }
        throw new BadLineException("a quote is not closed");
      } finally {
        putBack(taken);
      }
    }

    @Override
    public boolean spansLines() {
      return spansLines;
    }
  }
}
