package io.colonnade.jobs.ingest.formats;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads heart rates as whole beats a minute, rounding half up. */
public final class RateParser {
  public static final int EMPTY = -1;

  /** Well above any animal's, yet low enough to catch a time or an id in the wrong column. */
  private static final int MAX_RATE = 9999;

  private static final int MAX_DIGITS = 4;

  private static final Set<String> NO_VALUE =
      Set.of("", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none");
  private static final Pattern DECORATED =
      Pattern.compile("(?i)\\+?(\\d{1,30}(?:[.,]\\d{1,30})?(?:e[+-]?\\d{1,2})?)\\h*(?:bpm)?");

  private boolean rounded;

  /** The rate, or {@link #EMPTY} if the cell says that there is none. */
  public int parse(String text) {
    int end = Digits.point(text);
    long whole = Digits.value(text, 0, end);
    if (whole < 0 || !Digits.all(text, end + 1, text.length())) {
      return parseUnusual(text);
    }
    if (whole > MAX_RATE) {
      throw notARate(text);
    }
    if (end == 1 && whole > 0 && text.length() == "1,200".length()) {
      throw new BadLineException(
          "rate", text, "may be thousands or a fraction. Save it without a thousands separator");
    }
    rounded = false;
    for (int i = end + 1; i < text.length(); i++) {
      rounded |= text.charAt(i) != '0';
    }
    return (int) whole + (rounded && text.charAt(end + 1) >= '5' ? 1 : 0);
  }

  /** As {@link #parse(String)}, with no string made of a whole number. */
  public int parse(TextSpan text) {
    int length = text.end() - text.start();
    int rate = length == 0 || length > MAX_DIGITS ? -1 : text.digits(text.start(), text.end());
    rounded = false;
    return rate >= 0 ? rate : parse(text.toString());
  }

  /** Whether the last rate had a fraction. */
  public boolean rounded() {
    return rounded;
  }

  /** A rate that {@link #parse} accepted, with its fraction. */
  public static BigDecimal exact(String text) {
    Matcher matcher = DECORATED.matcher(text);
    return new BigDecimal((matcher.matches() ? matcher.group(1) : text).replace(',', '.'));
  }

  public static boolean isNoValue(String text) {
    return NO_VALUE.contains(text.toLowerCase(Locale.ROOT));
  }

  private int parseUnusual(String text) {
    if (isNoValue(text)) {
      return EMPTY;
    }
    Matcher matcher = DECORATED.matcher(text);
    if (matcher.matches()) {
      BigDecimal value = new BigDecimal(matcher.group(1).replace(',', '.'));
      if (value.compareTo(BigDecimal.valueOf(MAX_RATE)) <= 0) {
        return parse(value.toPlainString());
      }
    }
    throw notARate(text);
  }

  private static BadLineException notARate(String text) {
    return new BadLineException("rate", text, "is not a number from 0 to " + MAX_RATE);
  }
}
