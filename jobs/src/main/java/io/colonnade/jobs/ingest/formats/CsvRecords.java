package io.colonnade.jobs.ingest.formats;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The records of a range of a CSV file. A quoted cell may span lines. */
public abstract class CsvRecords extends LineRecords {
  private final CsvHeader header;
  private final int linesAboveData;
  private final int maxLines;
  private final CsvCells cells;
  private boolean spansLines;

  protected CsvRecords(FileRange range, Configuration conf, CsvHeader header, int maxLines)
      throws IOException {
    super(new Lines(range, conf));
    this.header = header;
    this.linesAboveData = range.start() == 0 ? header.lastLine() : 0;
    this.maxLines = maxLines;
    this.cells = new CsvCells(header.separator());
  }

  /**
   * The record's cells, until the next one is read. Null for a blank row, and down to the header.
   *
   * @throws BadLineException if it is wider than the header, or too short
   */
  protected final @Nullable CsvCells cut(int minimumWidth) throws IOException {
    if (lines() <= linesAboveData) {
      return null;
    }
    if (!cells.cut(span())) {
      continueRecord();
    }
    int width = cells.width();
    if (width > header.names().size() || (width > 0 && cells.size() < minimumWidth)) {
      int count = Math.max(width, Math.min(cells.size(), minimumWidth));
      throw new BadLineException(
          "it has %d cell%s and the header has %d"
              .formatted(count, count == 1 ? "" : "s", header.names().size()));
    }
    return width > 0 ? cells : null;
  }

  /** Adds lines until the open quote closes. If it does not, they are records of their own. */
  private void continueRecord() throws IOException {
    spansLines = true;
    List<String> taken = new ArrayList<>();
    StringBuilder record = new StringBuilder(text());
    try {
      while (taken.size() < maxLines && record.length() <= Lines.MAX_LENGTH) {
        String line = takeLine();
        if (line == null) {
          break;
        }
        taken.add(line);
        record.append('\n').append(line);
        if (line.contains("\"") && cells.cut(TextSpan.of(record.toString()))) {
          extend(record.toString(), taken.size());
          taken.clear();
          return;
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
