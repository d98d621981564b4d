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

  /** The place of the first decimal point or comma, or else the length. */
  public static int point(String text) {
    int at = 0;
    while (at < text.length() && text.charAt(at) != '.' && text.charAt(at) != ',') {
      at++;
    }
    return at;
  }

  /** The number that the digits spell, or -1 if they are none, not all digits, or too many. */
  public static long value(String text, int start, int end) {
    long value = start < end ? 0 : -1;
    for (int i = start; i < end; i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9 || value > Long.MAX_VALUE / 10 || 10 * value + digit < 0) {
        return -1;
      }
      value = 10 * value + digit;
    }
    return value;
  }
}
