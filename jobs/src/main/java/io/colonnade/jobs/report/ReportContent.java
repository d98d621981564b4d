package io.colonnade.jobs.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the page draws, which it gets as JSON. Times are epoch seconds, and lists are in time order.
 *
 * @param limits the definition of the alerts, in words
 */
public record ReportContent(
    String source,
    String zone,
    List<Offset> offsets,
    String limits,
    long bucketSeconds,
    long gapSeconds,
    List<Pet> pets) {

  /** The zone's offset from a time on. A browser's own rules may differ from Spark's. */
  public record Offset(long from, int seconds) {}

  /**
   * One pet's figures.
   *
   * @param rates each bucket's start, and its lowest, mean and highest rate
   */
  public record Pet(
      String id, String name, List<Day> days, List<Alert> alerts, List<List<Number>> rates) {}

  /** A row of {@code daily}. */
  public record Day(
      long start,
      long end,
      Number resting,
      Number lowest,
      @Nullable Number mean,
      Number highest,
      Number hours) {}

  /** A row of {@code alerts}. */
  public record Alert(
      String kind, long started, long ended, @Nullable Number peak, @Nullable Number limit) {}
}
