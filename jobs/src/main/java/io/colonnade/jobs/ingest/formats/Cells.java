package io.colonnade.jobs.ingest.formats;

import java.util.List;

/** The text of cells, in any format. */
public final class Cells {
  private Cells() {}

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
}
