package io.colonnade.jobs.ingest.formats;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The records of a range of a CSV file. A quoted cell may span lines. */
public abstract class CsvRecords extends LineRecords {
  private final CsvHeader header;
  private final int linesAboveData;
  private final int maxLines;
  private boolean spansLines;

  protected CsvRecords(FileRange range, Configuration conf, CsvHeader header, int maxLines)
      throws IOException {
    super(new Lines(range, conf));
    this.header = header;
    this.linesAboveData = range.start() == 0 ? header.lastLine() : 0;
    this.maxLines = maxLines;
  }

  /** The record's cells as {@link Cells#raw} cuts them; none down to the header. */
  protected final List<String> rawCells() throws IOException {
    if (lines() <= linesAboveData) {
      return new ArrayList<>();
    }
    List<String> cells = Cells.raw(text(), header.separator());
    return cells == null ? continueRecord() : cells;
  }

  /** False for a blank row. Refuses one that is wider than the header, or too short. */
  protected final boolean hasCells(List<String> cells, int minimumWidth) {
    int width = Cells.width(cells);
    if (width > header.names().size() || (width > 0 && cells.size() < minimumWidth)) {
      int count = Math.max(width, Math.min(cells.size(), minimumWidth));
      throw new BadLineException(
          "it has %d cell%s and the header has %d"
              .formatted(count, count == 1 ? "" : "s", header.names().size()));
    }
    return width > 0;
  }

  /** Adds lines until the open quote closes. If it does not, they are records of their own. */
  private List<String> continueRecord() throws IOException {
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
        List<String> cells =
            line.contains("\"") ? Cells.raw(record.toString(), header.separator()) : null;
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
