package io.colonnade.jobs.ingest.formats;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one record, with RFC 4180 quoting, without their quotes and padding. Unlike a
 * streaming CSV parser it sees a record at a time, so a broken quote spoils that record alone and
 * cannot swallow the lines after it.
 */
public final class CsvCells extends AbstractList<String> {
  private final char separator;
  private TextSpan record = new TextSpan();

  /** Cell i lies between the indexes {@code edges[i]} and {@code edges[i + 1]}, both left out. */
  private int[] edges = new int[16];

  private int size;

  CsvCells(char separator) {
    this.separator = separator;
  }

  /** The cells of a record, or null if a quote is left open. */
  public static @Nullable CsvCells of(String record, char separator) {
    CsvCells cells = new CsvCells(separator);
    return cells.cut(TextSpan.of(record)) ? cells : null;
  }

  /** Moves to another record. False if a quote is left open. */
  boolean cut(TextSpan text) {
    record = text;
    int limit = text.end();
    int end = text.start() - 1;
    edges[0] = end;
    for (size = 0; end < limit; edges[++size] = end) {
      int at = end + 1;
      end = text.find(separator, at);
      if (at < end && !isPlain(at) && opensQuote(at, end)) {
        int close = closingQuote(text.find('"', at));
        if (close == limit) {
          return false;
        }
        end = text.find(separator, close);
        if (end > close + 1 && !Cells.strip(text.decode(close + 1, end)).isEmpty()) {
          throw new BadLineException("text follows a closing quote");
        }
      }
      if (size + 1 == edges.length) {
        edges = Arrays.copyOf(edges, 2 * edges.length);
      }
    }
    return true;
  }

  /** Whether a byte is ASCII, and neither padding nor a quote. */
  private boolean isPlain(int at) {
    return record.bytes()[at] > '"';
  }

  private boolean opensQuote(int from, int to) {
    return record.bytes()[from] == '"' || Cells.strip(record.decode(from, to)).startsWith("\"");
  }

  private int closingQuote(int open) {
    int quote = record.find('"', open + 1);
    while (quote + 1 < record.end() && record.bytes()[quote + 1] == '"') {
      quote = record.find('"', quote + 2);
    }
    return quote;
  }

  /** Points at a cell in place, unless its padding or quotes take more than trimming. */
  boolean pointAt(int column, TextSpan cell) {
    byte[] bytes = record.bytes();
    int from = edges[Objects.checkIndex(column, size)] + 1;
    int to = edges[column + 1];
    while (from < to && bytes[from] == ' ') {
      from++;
    }
    if (from < to && bytes[from] == '"' && record.find('"', from + 1) == to - 1) {
      from++;
      to--;
    }
    cell.set(bytes, from, to);
    return from == to || (isPlain(from) && isPlain(to - 1));
  }

  /** The number of cells up to the last one that is not empty. */
  int width() {
    int width = size;
    while (width > 0 && !endsPlainly(width - 1) && get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }

  private boolean endsPlainly(int column) {
    int last = edges[column + 1] - 1;
    last -= last > edges[column] && record.bytes()[last] == '"' ? 1 : 0;
    return last > edges[column] && isPlain(last);
  }

  /** Whether a cell starts with a digit. */
  boolean startsWithDigit(int column) {
    int at = edges[column] + 1;
    at += at < edges[column + 1] && record.bytes()[at] == '"' ? 1 : 0;
    return at < edges[column + 1] && record.digits(at, at + 1) >= 0;
  }

  /** A cell as it stands between the separators. */
  public String raw(int column) {
    return record.decode(edges[Objects.checkIndex(column, size)] + 1, edges[column + 1]);
  }

  /** The text within a cell that starts and ends with a quote. */
  public static String unquote(String cell) {
    return cell.substring(1, cell.length() - 1).replace("\"\"", "\"");
  }

  @Override
  public String get(int column) {
    String cell = Cells.strip(raw(column));
    return cell.startsWith("\"") ? Cells.strip(unquote(cell)) : cell;
  }

  @Override
  public int size() {
    return size;
  }
}
