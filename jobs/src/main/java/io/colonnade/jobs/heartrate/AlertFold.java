package io.colonnade.jobs.heartrate;

import io.colonnade.jobs.series.Fold;
import io.colonnade.jobs.series.FoldOutput;
import java.util.concurrent.TimeUnit;
import org.apache.spark.unsafe.types.UTF8String;

/** Computes the rows of {@link Alerts}, from runs of readings on the same side of the limits. */
final class AlertFold implements Fold {
  private static final UTF8String HIGH = UTF8String.fromString("high");
  private static final UTF8String LOW = UTF8String.fromString("low");
  private static final UTF8String GAP = UTF8String.fromString("gap");

  private final Alerts alerts;
  private final FoldOutput output;
  private final long sustained;
  private final long gap;
  private double high;
  private double low;

  /** Where the current run is: 1 above the limits, -1 below, and 0 between them. */
  private int side;

  private long started;
  private long latest;
  private long readings;
  private double peak;

  AlertFold(Alerts alerts, FoldOutput output) {
    this.alerts = alerts;
    this.output = output;
    sustained = TimeUnit.MICROSECONDS.convert(alerts.sustained());
    gap = TimeUnit.MICROSECONDS.convert(alerts.gap());
    useBaseline(Double.NaN);
  }

  void useBaseline(double median) {
    high = alerts.high().rate(median);
    low = alerts.low().rate(median);
  }

  @Override
  public void add(long[] times, double[] rates, int count) {
    for (int i = 0; i < count; i++) {
      long time = times[i];
      double rate = rates[i];
      int found = rate > high ? 1 : rate < low ? -1 : 0;
      boolean afterGap = readings > 0 && time - latest > gap;
      if (found != side || afterGap || readings == 0) {
        endRun();
        if (afterGap) {
          output.add(latest, GAP, time, minutes(time - latest), 0L, null, null);
        }
        side = found;
        started = time;
        peak = rate;
      } else if (side * (rate - peak) > 0) {
        peak = rate;
      }
      readings++;
      latest = time;
    }
  }

  @Override
  public void finish() {
    endRun();
  }

  private void endRun() {
    if (side != 0 && latest - started >= sustained) {
      output.add(
          started,
          side > 0 ? HIGH : LOW,
          latest,
          minutes(latest - started),
          readings,
          peak,
          side > 0 ? high : low);
    }
    side = 0;
    readings = 0;
  }

  private static double minutes(long micros) {
    return micros / (double) HeldTime.MINUTE;
  }
}
