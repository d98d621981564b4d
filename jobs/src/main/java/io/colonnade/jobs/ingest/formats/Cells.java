package io.colonnade.jobs.ingest.formats;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one record into cells, with RFC 4180 quoting. Unlike a streaming CSV parser it sees a record
 * at a time, so a broken quote spoils that record alone and cannot swallow the lines after it.
 */
public final class Cells {
  private Cells() {}

  /** The cells without their quotes and padding, or null if a quote is left open. */
  public static @Nullable List<String> split(String record, char separator) {
    List<String> cells = raw(record, separator);
    if (cells != null) {
      cells.replaceAll(Cells::value);
    }
    return cells;
  }

  /** The cells as they stand between the separators, or null if a quote is left open. */
  static @Nullable List<String> raw(String record, char separator) {
    List<String> cells = new ArrayList<>();
    int at = 0;
    while (at <= record.length()) {
      int end = end(record, separator, at);
      int open = at;
      while (open < end && isPadding(record.charAt(open))) {
        open++;
      }
      if (open < end && record.charAt(open) == '"') {
        int close = closingQuote(record, open);
        if (close < 0) {
          return null;
        }
        end = end(record, separator, close);
        if (end > close + 1 && !strip(record.substring(close + 1, end)).isEmpty()) {
          throw new BadLineException("text follows a closing quote");
        }
      }
      cells.add(record.substring(at, end));
      at = end + 1;
    }
    return cells;
  }

  /** A raw cell without its quotes and padding. */
  public static String value(String raw) {
    String cell = strip(raw);
    return cell.startsWith("\"") ? strip(unquote(cell)) : cell;
  }

  /** The text within a cell that starts and ends with a quote. */
  public static String unquote(String cell) {
    return cell.substring(1, cell.length() - 1).replace("\"\"", "\"");
  }

  /** A cell that the record may lack, as an empty one. */
  public static String at(List<String> cells, int column) {
    return column >= 0 && column < cells.size() ? cells.get(column) : "";
  }

  /** The number of cells up to the last one that is not empty. */
  public static int width(List<String> cells) {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }

  /** Also true of the no-break spaces and byte-order marks that spreadsheets leave behind. */
  public static boolean isPadding(char c) {
    return c <= ' ' || (c >= 0xA0 && (Character.isSpaceChar(c) || c == 0xFEFF));
  }

  public static String strip(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isPadding(text.charAt(start))) {
      start++;
    }
    while (end > start && isPadding(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static int end(String record, char separator, int from) {
    int end = record.indexOf(separator, from);
    return end < 0 ? record.length() : end;
  }

  private static int closingQuote(String record, int open) {
    int quote = record.indexOf('"', open + 1);
    while (quote >= 0 && record.startsWith("\"\"", quote)) {
      quote = record.indexOf('"', quote + 2);
    }
    return quote;
  }
}
