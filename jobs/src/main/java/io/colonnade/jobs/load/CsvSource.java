package io.colonnade.jobs.load;

import io.colonnade.connector.pushdown.Fields;
import io.colonnade.jobs.ingest.formats.Cells;
import io.colonnade.jobs.ingest.formats.CsvCells;
import io.colonnade.jobs.ingest.formats.CsvHeader;
import io.colonnade.jobs.ingest.formats.CsvRecords;
import io.colonnade.jobs.ingest.formats.FileRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file. An empty cell is null, and a quoted one is kept exactly. */
final class CsvSource extends CsvRecords implements FieldSource {
  private static final int MAX_LINES_IN_RECORD = 1000;

  private final List<String> names;
  private long repeatedHeaders;

  /** An unquoted cell that lost the spaces around it. */
  record Trimmed(String text) {}

  CsvSource(FileRange range, Configuration conf, CsvHeader header) throws IOException {
    super(range, conf, header, MAX_LINES_IN_RECORD);
    names = header.names();
  }

  @Override
  public @Nullable CsvCells cells() throws IOException {
    CsvCells cells = cut(names.size());
    if (cells == null || names.size() < 2 || !names.contains(cells.get(0))) {
      return cells;
    }
    // Files that were joined end to end repeat their header.
    List<String> row = cells.subList(0, names.size());
    if (row.equals(names)) {
      repeatedHeaders++;
      return null;
    } else if (row.containsAll(names)) {
      throw new IOException(
          "a second header has the columns in another order. Load the joined files one by one");
    }
    return cells;
  }

  @Override
  public @Nullable Fields fields() throws IOException {
    CsvCells cells = cells();
    if (cells == null) {
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>(names.size());
    for (int i = 0; i < names.size(); i++) {
      String raw = cells.raw(i);
      String cell = Cells.strip(raw);
      if (cell.startsWith("\"")) {
        values.add(CsvCells.unquote(cell));
      } else if (cell.isEmpty()) {
        values.add(null);
      } else {
        values.add(cell.length() == raw.length() ? cell : new Trimmed(cell));
      }
    }
    return new Fields(names, values);
  }

  @Override
  public long repeatedHeaders() {
    return repeatedHeaders;
  }
}
