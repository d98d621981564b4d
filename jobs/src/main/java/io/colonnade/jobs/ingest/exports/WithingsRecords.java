package io.colonnade.jobs.ingest.exports;

import io.colonnade.jobs.ingest.formats.Cells;
import io.colonnade.jobs.ingest.formats.Lines;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** Withings' raw data. A line has a start, a list of durations in seconds and a list of values. */
final class WithingsRecords extends ExportRecords {
  private static final Pattern SECONDS = Pattern.compile("\\d{1,9}");

  private final Lines source;
  private long line;
  private String start = "";
  private List<String> durations = List.of();
  private List<String> values = List.of();
  private int index;
  private long elapsedSeconds;

  WithingsRecords(Lines source) {
    super(source);
    this.source = source;
  }

  @Override
  public boolean next() throws IOException {
    while (index == values.size()) {
      String text = source.next();
      if (text == null) {
        return false;
      }
      line++;
      if (!text.isBlank() && !text.startsWith("start,") && !read(split(text, ','))) {
        return foundBad(line, text, "it is not a start with as many durations as values");
      }
    }
    long elapsed = elapsedSeconds;
    elapsedSeconds += Long.parseLong(durations.get(index));
    return found(line, elapsed * 1000, start, values.get(index++));
  }

  private boolean read(List<String> cells) {
    List<String> lengths = list(Cells.at(cells, 1));
    List<String> rates = list(Cells.at(cells, 2));
    if (Cells.width(cells) != 3
        || !cells.get(2).endsWith("]")
        || lengths.size() != rates.size()
        || !lengths.stream().allMatch(SECONDS.asMatchPredicate())) {
      return false;
    }
    start = cells.get(0);
    durations = lengths;
    values = rates;
    index = 0;
    elapsedSeconds = 0;
    return true;
  }

  private static List<String> list(String cell) {
    return cell.startsWith("[") && cell.endsWith("]")
        ? split(cell.substring(1, cell.length() - 1), ',')
        : List.of("");
  }
}
