package io.colonnade.jobs.ingest.exports;

import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.ingest.formats.CsvCells;
import io.colonnade.jobs.ingest.formats.Records;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Records that a subclass finds one at a time. */
abstract class ExportRecords implements Records {
  private final Closeable source;
  private List<String> cells = List.of();
  private @Nullable String problem;
  private long line;
  private long elapsedMillis;

  ExportRecords(Closeable source) {
    this.source = source;
  }

  /** Makes these cells the current record, and gives true for {@link #next} to return. */
  final boolean found(long atLine, long elapsed, String... values) {
    line = atLine;
    elapsedMillis = elapsed;
    cells = Arrays.asList(values);
    problem = null;
    return true;
  }

  /** As {@link #found}, for a bad line. */
  final boolean foundBad(long atLine, String text, String reason) {
    found(atLine, 0, text);
    problem = reason;
    return true;
  }

  /** A line's cells, or none if its quotes are broken. */
  static List<String> split(String line, char separator) {
    try {
      return Objects.requireNonNullElse(CsvCells.of(line, separator), List.of());
    } catch (BadLineException broken) {
      return List.of();
    }
  }

  @Override
  public final List<String> cells() {
    if (problem != null) {
      throw new BadLineException(problem);
    }
    return cells;
  }

  @Override
  public final long elapsedMillis() {
    return elapsedMillis;
  }

  @Override
  public final String text() {
    return String.join(",", cells);
  }

  @Override
  public final long lines() {
    return line;
  }

  @Override
  public final void close() throws IOException {
    source.close();
  }
}
