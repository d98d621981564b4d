package io.colonnade.jobs.ingest.exports;

import io.colonnade.jobs.ingest.formats.Cells;
import io.colonnade.jobs.ingest.formats.Lines;
import java.io.IOException;

/** The HR.csv of Empatica's E4: an epoch time, the sampling rate of 1 Hz, and a rate a line. */
final class EmpaticaRecords extends ExportRecords {
  private final Lines source;
  private long line;
  private long filledLines;
  private String start = "";

  EmpaticaRecords(Lines source) {
    super(source);
    this.source = source;
  }

  @Override
  public boolean next() throws IOException {
    for (String text = source.next(); text != null; text = source.next()) {
      line++;
      if (text.isBlank() && filledLines == 0) {
        continue;
      }
      // An empty line among the rates still stands for its second.
      long second = filledLines++ - 2;
      if (start.isEmpty()) {
        start = Cells.strip(text);
      } else if (second >= 0 && !text.isBlank()) {
        return found(line, second * 1000, start, Cells.strip(text));
      }
    }
    return false;
  }
}
