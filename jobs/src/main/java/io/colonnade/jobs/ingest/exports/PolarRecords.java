package io.colonnade.jobs.ingest.exports;

import io.colonnade.jobs.ingest.formats.Cells;
import io.colonnade.jobs.ingest.formats.Lines;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A session from Polar Flow: a header and a line that describe it, with its local start, and then a
 * header and the samples, whose times count from that start.
 */
final class PolarRecords extends ExportRecords {
  private static final Pattern ELAPSED =
      Pattern.compile("(\\d{1,4}):([0-5]\\d):([0-5]\\d(?:\\.\\d{1,3})?)");
  private static final int DATE = 2;
  private static final int START_TIME = 3;

  private final Lines source;
  private long line;
  private char separator = ',';
  private boolean describesSession;
  private String start = "";
  private int time = -1;
  private int rate = -1;

  PolarRecords(Lines source) {
    super(source);
    this.source = source;
  }

  @Override
  public boolean next() throws IOException {
    for (String text = source.next(); text != null; text = source.next()) {
      line++;
      if (text.startsWith("Sport", "Name,".length()) && text.startsWith("Name")) {
        separator = text.charAt("Name".length());
        describesSession = true;
        continue;
      }
      List<String> cells = split(text, separator);
      if (text.isBlank() || (!cells.isEmpty() && Cells.width(cells) == 0)) {
        continue;
      }
      if (describesSession) {
        start = Cells.at(cells, DATE) + " " + Cells.at(cells, START_TIME);
        describesSession = false;
      } else if (cells.contains("HR (bpm)")) {
        time = cells.indexOf("Time");
        rate = cells.indexOf("HR (bpm)");
      } else {
        return sample(text, cells);
      }
    }
    return false;
  }

  private boolean sample(String text, List<String> cells) {
    Matcher elapsed = ELAPSED.matcher(Cells.at(cells, time));
    if (!elapsed.matches()) {
      return foundBad(line, text, "it has no Time such as 00:12:30 beside an HR (bpm)");
    }
    long minutes = Long.parseLong(elapsed.group(1)) * 60 + Long.parseLong(elapsed.group(2));
    long millis = minutes * 60_000 + Math.round(Double.parseDouble(elapsed.group(3)) * 1000);
    return found(line, millis, start, Cells.at(cells, rate));
  }
}
