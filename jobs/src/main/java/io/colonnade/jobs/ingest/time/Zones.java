package io.colonnade.jobs.ingest.time;

import io.colonnade.jobs.ingest.formats.BadLineException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Pattern;

/** The zones and offsets that files note beside their times. */
public final class Zones {
  private static final Pattern LIKELY =
      Pattern.compile("[+-]\\d.*|Z|\\(?(UTC|GMT).*|[A-Z][SD]T|[CEW]ES?T");
  private static final Pattern HOURS = Pattern.compile("[+-]?(\\d|1[0-4])(\\.(0|5|75))?");
  private static final int SECONDS_AN_HOUR = 3600;

  private Zones() {}

  /** Whether a cell is meant as a time zone, and not as a training zone or a duration. */
  public static boolean isLikely(String cell) {
    return LIKELY.matcher(cell).matches() || ZoneId.getAvailableZoneIds().contains(cell);
  }

  /** Refuses a count of minutes or seconds, whose unit and sign differ from maker to maker. */
  static ZoneId parse(String cell) {
    try {
      return HOURS.matcher(cell).matches()
          ? ZoneOffset.ofTotalSeconds((int) (Double.parseDouble(cell) * SECONDS_AN_HOUR))
          : ZoneId.of(cell);
    } catch (DateTimeException unknown) {
      throw new BadLineException(
          "zone",
          cell,
          "is not one such as Europe/Paris or +02:00. To read all times in --zone, pass"
              + " --zone-column ''");
    }
  }
}
