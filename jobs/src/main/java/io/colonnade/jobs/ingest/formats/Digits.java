package io.colonnade.jobs.ingest.formats;

/** Runs of ASCII digits within a cell. */
public final class Digits {
  private Digits() {}

  public static boolean all(String text, int start, int end) {
    for (int i = start; i < end; i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }

  /** The number that the digits spell, or -1 if they are none, not all digits, or too many. */
  public static long value(String text, int start, int end) {
    try {
      return all(text, start, end) ? Long.parseLong(text, start, end, 10) : -1;
    } catch (NumberFormatException emptyOrHuge) {
      return -1;
    }
  }
}
