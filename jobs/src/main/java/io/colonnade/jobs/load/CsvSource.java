package io.colonnade.jobs.load;

import io.colonnade.connector.pushdown.Fields;
import io.colonnade.jobs.ingest.formats.Cells;
import io.colonnade.jobs.ingest.formats.CsvHeader;
import io.colonnade.jobs.ingest.formats.CsvRecords;
import io.colonnade.jobs.ingest.formats.FileRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file. An empty cell is null, and a quoted one is kept exactly. */
final class CsvSource implements FieldSource {
  private static final int MAX_LINES_IN_RECORD = 1000;

  private final List<String> names;
  private final CsvRecords records;

  /** An unquoted cell that lost the spaces around it. */
  record Trimmed(String text) {}

  CsvSource(FileRange range, Configuration conf, CsvHeader header) throws IOException {
    names = header.names();
    records =
        new CsvRecords(range, conf, header, MAX_LINES_IN_RECORD) {
          @Override
          public @Nullable List<String> cells() throws IOException {
            List<String> raw = rawCells();
            List<String> plain = new ArrayList<>(raw);
            plain.replaceAll(Cells::value);
            // Files that were joined end to end repeat their header.
            return hasCells(plain, names.size()) && !isHeader(plain) ? raw : null;
          }
        };
  }

  private boolean isHeader(List<String> cells) {
    return names.size() > 1 && cells.subList(0, names.size()).equals(names);
  }

  @Override
  public @Nullable Fields fields() throws IOException {
    List<String> cells = records.cells();
    if (cells == null) {
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>(names.size());
    for (String raw : cells.subList(0, names.size())) {
      String cell = Cells.strip(raw);
      if (cell.startsWith("\"")) {
        values.add(Cells.unquote(cell));
      } else if (cell.isEmpty()) {
        values.add(null);
      } else {
        values.add(cell.length() == raw.length() ? cell : new Trimmed(cell));
      }
    }
    return new Fields(names, values);
  }

  @Override
  public boolean next() throws IOException {
    return records.next();
  }

  @Override
  public String text() {
    return records.text();
  }

  @Override
  public long lines() {
    return records.lines();
  }

  @Override
  public boolean spansLines() {
    return records.spansLines();
  }

  @Override
  public void close() throws IOException {
    records.close();
  }
}
