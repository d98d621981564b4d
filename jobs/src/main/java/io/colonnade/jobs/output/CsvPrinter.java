package io.colonnade.jobs.output;

import io.colonnade.storage.ColonnadeException;
import java.io.PrintWriter;
import java.util.Iterator;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Prints rows of text as CSV. */
final class CsvPrinter {
  private static final int ROWS_BETWEEN_CHECKS = 10_000;
  private static final Pattern SIGNED_NUMBER =
      Pattern.compile("[-+]([\\d.,]*+([eE][-+]?\\d++)?|Infinity)");

  private final PrintWriter out;
  private final boolean guardFormulas;
  private final StringBuilder line = new StringBuilder();
  private boolean guarded;

  CsvPrinter(PrintWriter out, boolean guardFormulas) {
    this.out = out;
    this.guardFormulas = guardFormulas;
  }

  /**
   * Prints the rows, and returns whether any cell got an apostrophe to keep it from running as a
   * formula.
   */
  boolean print(String[] names, Iterator<Row> rows) {
    // A query that fails at once should print no header.
    boolean more = rows.hasNext();
    printLine(names.length, i -> names[i]);
    for (long printed = 1; more; printed++) {
      printLine(names.length, rows.next()::getString);
      boolean closed = printed % ROWS_BETWEEN_CHECKS == 0 && out.checkError();
      more = !closed && rows.hasNext();
    }
    if (out.checkError()) {
      throw new ColonnadeException("Cannot write all rows to standard output");
    }
    return guarded;
  }

  private void printLine(int width, IntFunction<@Nullable String> cells) {
    line.setLength(0);
    for (int i = 0; i < width; i++) {
      String text = cells.apply(i);
      if (text != null) {
        line.append(quoted(guard(text)));
      }
      line.append(i + 1 < width ? ',' : '\n');
    }
    out.append(line);
  }

  private String guard(String text) {
    String start = text.stripLeading();
    if (!guardFormulas
        || start.isEmpty()
        || "=+-@".indexOf(start.charAt(0)) < 0
        || SIGNED_NUMBER.matcher(start).matches()) {
      return text;
    }
    guarded = true;
    return "'" + text;
  }

  /** Semicolons and tabs are quoted too, since some spreadsheets would start a cell there. */
  private static String quoted(String text) {
    boolean plain = !text.isEmpty();
    for (int i = 0; plain && i < text.length(); i++) {
      char c = text.charAt(i);
      plain = c != ',' && c != '"' && c != ';' && c >= ' ';
    }
    return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
  }
}
