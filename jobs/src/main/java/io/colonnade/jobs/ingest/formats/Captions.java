package io.colonnade.jobs.ingest.formats;

import java.util.regex.Pattern;

/** The rows of totals or units that people put among a sheet's readings. */
public final class Captions {
  private static final Pattern TOTAL =
      Pattern.compile("(?i)(^|[,;|\\t])[ \"]*+((grand |sub)?totals?|sum|average|avg|mean)\\b");
  private static final Pattern UNIT =
      Pattern.compile("(?i)[(\\[]?(-|bpm|(1|b|beats|count)? ?(/|per) ?min(ute)?|min-1)[)\\]]?");
  private static final Pattern CLOCK = Pattern.compile("\\d:\\d\\d");
  private static final Pattern DIGITS = Pattern.compile("\\d\\d");

  private Captions() {}

  /** Whether a row that is no reading is one of them. Its time and rate may be empty. */
  public static boolean include(String row, String time, String rate) {
    return !DIGITS.matcher(time).find()
        && !CLOCK.matcher(row).find()
        && (TOTAL.matcher(row).find() || UNIT.matcher(rate).matches());
  }
}
