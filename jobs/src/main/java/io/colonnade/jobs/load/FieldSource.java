package io.colonnade.jobs.load;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of one split, each as names and values. */
interface FieldSource extends Closeable {
  /**
   * One record.
   *
   * @param values null, text, a list or a map of such values, or a value of Parquet's
   */
  record Fields(List<String> names, List<? extends @Nullable Object> values) {}

  /** Moves to the next record; false at the end. */
  boolean next() throws IOException;

  /** The record, or null for a blank line or a header. Throws {@link BadLineException}. */
  @Nullable Fields fields() throws IOException;

  /** The record for the folder of rejects. */
  String text();

  /** The number of the line that was reached, counted from the start of the split. */
  long lines();

  /** How many rows were skipped for being equal to the header. */
  default long repeatedHeaders() {
    return 0;
  }

  /** Whether a record went on past its first line, so that the file cannot be cut at any line. */
  default boolean spansLines() {
    return false;
  }
}
