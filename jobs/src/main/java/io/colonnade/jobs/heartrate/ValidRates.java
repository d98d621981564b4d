package io.colonnade.jobs.heartrate;

import static io.colonnade.jobs.heartrate.Readings.RATE;
import static org.apache.spark.sql.functions.col;

import org.apache.spark.sql.Column;

/**
 * The rates that count as readings. Zero never does, since it is a sensor that is off.
 *
 * @param min included, like {@code max}
 */
public record ValidRates(int min, int max) {
  public static final ValidRates ANY = new ValidRates(0, Integer.MAX_VALUE);

  /** Plain comparisons with constants, which the reader can take. */
  public Column filter() {
    Column low = min > 0 ? col(RATE).geq(min) : col(RATE).gt(0);
    return equals(ANY) ? low : low.and(col(RATE).leq(max));
  }

  /** What this adds to the definition of a result. */
  public String definition() {
    return equals(ANY) ? "" : ", of rates from " + min + " to " + max;
  }
}
