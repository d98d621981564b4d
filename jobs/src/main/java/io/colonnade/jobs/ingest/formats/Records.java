package io.colonnade.jobs.ingest.formats;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of one range of a file, as text. */
public interface Records extends Closeable {
  /** Moves to the next record; false at the end. */
  boolean next() throws IOException;

  /**
   * The record's cells in the order of the file's {@link Columns}, or null if it is a blank line or
   * a header.
   *
   * @throws BadLineException if it cannot be cut into those cells
   */
  @Nullable List<String> cells() throws IOException;

  /** The record as it stands in the file. */
  String text();

  /** The lines read so far from this range, which is the number of the record's last line. */
  long lines();

  /** How long after the time in its cells the reading was taken. */
  default long elapsedMillis() {
    return 0;
  }

  /** Whether a record went on past its first line, so that the file cannot be cut at any line. */
  default boolean spansLines() {
    return false;
  }
}
