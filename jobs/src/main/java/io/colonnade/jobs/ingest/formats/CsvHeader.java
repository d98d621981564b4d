package io.colonnade.jobs.ingest.formats;

import java.io.Serializable;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The header of a CSV file. The lines above it are titles.
 *
 * @param firstLine counted from 1, as is {@code lastLine}
 */
public record CsvHeader(List<String> names, char separator, int firstLine, int lastLine)
    implements Serializable {
  private static final char[] SEPARATORS = {',', ';', '\t', '|'};
  private static final int MAX_LINES = 10;

  /** Among a file's first lines, cut by each separator, the first row with the highest score. */
  public static CsvHeader find(List<String> head, ToIntFunction<List<String>> score) {
    CsvHeader header = new CsvHeader(List.of(), SEPARATORS[0], 0, 0);
    int best = -1;
    for (int line = 0; line < head.size(); line++) {
      for (char separator : SEPARATORS) {
        CsvHeader row = at(head, line, separator);
        if (row != null && score.applyAsInt(row.names) > best && !row.widens(header)) {
          header = row;
          best = score.applyAsInt(row.names);
        }
      }
    }
    return header;
  }

  /**
   * Whether this is the header of a second file, below which the first must not pass for titles.
   */
  private boolean widens(CsvHeader earlier) {
    return earlier.names.size() > 1
        && earlier.lastLine + 1 < firstLine
        && names.containsAll(earlier.names);
  }

  /** Null if the row is blank, or does not fit the separator. */
  private static @Nullable CsvHeader at(List<String> head, int line, char separator) {
    int limit = Math.min(head.size(), line + MAX_LINES);
    try {
      for (int end = line + 1; end <= limit; end++) {
        List<String> cells = CsvCells.of(String.join("\n", head.subList(line, end)), separator);
        if (cells != null) {
          List<String> names =
              cells.stream()
                  .limit(Cells.width(cells))
                  .map(name -> name.replace('\n', ' '))
                  .toList();
          return names.isEmpty() ? null : new CsvHeader(names, separator, line + 1, end);
        }
      }
      return null;
    } catch (BadLineException wrongSeparator) {
      return null;
    }
  }
}
