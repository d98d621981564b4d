package io.colonnade.jobs.ingest.time;

import io.colonnade.jobs.ingest.formats.Cells;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a date and time in any common spelling. One instance is reused for every line, as
 * trying a list of {@code DateTimeFormatter}s on each would cost more than all the rest of ingest.
 */
final class DateTimeText {
  static final int NO_OFFSET = Integer.MIN_VALUE;

  private static final Month[] MONTHS = Month.values();
  private static final int CENTURY_PIVOT = 69;
  private static final int LOWER_CASE_BIT = 0x20;

  private String text = "";
  private int at;
  private int digits;
  private boolean wellFormed;
  private int year;
  private int first;
  private int second;
  private boolean ordered;
  private boolean dateOnly;
  private long nanoOfDay;
  private int offsetSeconds;

  /** False if the text is not a date, with or without a time of day. */
  boolean scan(String dateTime) {
    text = dateTime;
    at = 0;
    wellFormed = true;
    scanDate();
    dateOnly = at == text.length();
    if (dateOnly) {
      return wellFormed;
    }
    while (take(',') || take('T') || take('t') || take('_') || takeSpace()) {
      // Any of them may separate the date from the time.
    }
    scanTime();
    scanOffset();
    return wellFormed && at == text.length();
  }

  /** Whether the date reads differently as day, month and as month, day. */
  boolean needsOrder() {
    return !ordered && first != second;
  }

  /** The date, or null if there is none such. The order counts only if {@link #needsOrder}. */
  @Nullable LocalDate date(boolean dayFirst) {
    boolean swap = dayFirst && !ordered;
    int month = swap ? second : first;
    int day = swap ? first : second;
    if (month < 1 || month > MONTHS.length || day < 1) {
      return null;
    }
    LocalDate start = LocalDate.of(year, month, 1);
    return day > start.lengthOfMonth() ? null : start.withDayOfMonth(day);
  }

  boolean dateOnly() {
    return dateOnly;
  }

  long nanoOfDay() {
    return nanoOfDay;
  }

  /** The offset from UTC, or {@link #NO_OFFSET}. */
  int offsetSeconds() {
    return offsetSeconds;
  }

  private void scanDate() {
    ordered = true;
    if (Character.isLetter(peek())) {
      first = monthName();
      skipDateSeparator();
      second = number(1, 2);
      skipDateSeparator();
      scanYear(true);
      return;
    }
    int leading = number(1, 4);
    boolean yearFirst = digits == 4;
    boolean dashed = peek() == '-';
    skipDateSeparator();
    boolean named = Character.isLetter(peek());
    int middle = named ? monthName() : number(1, 2);
    skipDateSeparator();
    if (yearFirst) {
      year = leading;
      first = middle;
      second = number(1, 2);
    } else {
      ordered = named;
      first = named ? middle : leading;
      second = named ? leading : middle;
      // In 16-04-12 the year could stand at either end.
      scanYear(named || !dashed);
    }
  }

  private void scanYear(boolean mayBeShort) {
    year = number(2, 4);
    if (digits == 2 && mayBeShort) {
      year += year < CENTURY_PIVOT ? 2000 : 1900;
    } else {
      wellFormed &= digits == 4;
    }
  }

  private void skipDateSeparator() {
    boolean found = take('-') || take('/') || take('.') || take(',');
    found |= takeSpace();
    wellFormed &= found;
  }

  private int monthName() {
    int start = at;
    while (Character.isLetter(peek())) {
      at++;
    }
    for (Month month : MONTHS) {
      if (at - start >= 3 && month.name().regionMatches(true, 0, text, start, at - start)) {
        return month.getValue();
      }
    }
    wellFormed = false;
    return 0;
  }

  private void scanTime() {
    int hour = number(1, 2);
    wellFormed &= take(':');
    int minute = number(2, 2);
    int seconds = 0;
    int nanos = 0;
    if (take(':')) {
      seconds = number(2, 2);
      if (take('.') || take(',')) {
        nanos = number(1, 9);
        for (int i = digits; i < 9; i++) {
          nanos *= 10;
        }
      }
    }
    takeSpace();
    boolean afternoon = takeWord("PM") || takeWord("P.M.");
    if (afternoon || takeWord("AM") || takeWord("A.M.")) {
      wellFormed &= hour <= 12;
      hour = hour % 12 + (afternoon ? 12 : 0);
      takeSpace();
    }
    wellFormed &= hour < 24 && minute < 60 && seconds < 60;
    nanoOfDay = (hour * 3600L + minute * 60L + seconds) * 1_000_000_000L + nanos;
  }

  private void scanOffset() {
    offsetSeconds = takeWord("Z") || takeWord("UTC") || takeWord("GMT") ? 0 : NO_OFFSET;
    boolean west = take('-');
    if (west || take('+')) {
      int hours = number(1, 2);
      int minutes = take(':') || Character.isDigit(peek()) ? number(2, 2) : 0;
      wellFormed &= hours <= 18 && minutes < 60;
      offsetSeconds = (hours * 3600 + minutes * 60) * (west ? -1 : 1);
    }
    if (offsetSeconds != NO_OFFSET && peek() == '[' && text.endsWith("]")) {
      try {
        ZoneId unused = ZoneId.of(text.substring(at + 1, text.length() - 1));
        at = text.length();
      } catch (DateTimeException unknown) {
        wellFormed = false;
      }
    }
  }

  private int number(int fewestDigits, int mostDigits) {
    int value = 0;
    int end = at;
    for (int limit = Math.min(text.length(), at + mostDigits); end < limit; end++) {
      int digit = text.charAt(end) - '0';
      if (digit < 0 || digit > 9) {
        break;
      }
      value = value * 10 + digit;
    }
    digits = end - at;
    at = end;
    wellFormed &= digits >= fewestDigits;
    return value;
  }

  private char peek() {
    return at < text.length() ? text.charAt(at) : Character.MAX_VALUE;
  }

  private boolean take(char c) {
    boolean found = peek() == c;
    at += found ? 1 : 0;
    return found;
  }

  private boolean takeSpace() {
    int start = at;
    while (Cells.isPadding(peek())) {
      at++;
    }
    return at > start;
  }

  private boolean takeWord(String word) {
    boolean found =
        (peek() & ~LOWER_CASE_BIT) == word.charAt(0)
            && text.regionMatches(true, at + 1, word, 1, word.length() - 1);
    at += found ? word.length() : 0;
    return found;
  }
}
