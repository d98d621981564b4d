package io.colonnade.jobs.output;

import java.util.Locale;

/** Numbers of things, as messages show them. */
public final class Counts {
  private Counts() {}

  /** Such as "1 row" or "2,108 rows". */
  public static String of(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
