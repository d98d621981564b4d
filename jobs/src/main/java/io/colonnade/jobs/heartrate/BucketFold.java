package io.colonnade.jobs.heartrate;

import io.colonnade.jobs.heartrate.Width.Bucket;
import io.colonnade.jobs.series.Fold;
import java.time.ZoneId;

/** Cuts a pet's readings into buckets, and keeps the figures that every kind of bucket has. */
abstract class BucketFold implements Fold {
  private final Width width;
  private final ZoneId zone;
  private double sum;

  final HeldTime held;
  Bucket bucket = new Bucket(0, 0);
  long readings;
  double min;
  double max;

  BucketFold(Width width, ZoneId zone, HeldRates held) {
    this.width = width;
    this.zone = zone;
    this.held = new HeldTime(held);
  }

  /** Takes readings of the current bucket, for figures of the subclass's own. */
  abstract void take(long[] times, double[] rates, int from, int to);

  /** Puts out the current bucket, which has readings and is complete. */
  abstract void emit();

  final double mean() {
    return sum / readings;
  }

  @Override
  public final void add(long[] times, double[] rates, int count) {
    for (int from = 0; from < count; ) {
      if (readings > 0 && times[from] >= bucket.end()) {
        close();
      }
      if (readings == 0) {
        open(times[from], rates[from]);
      }
      int to = tally(times, rates, from, count);
      held.add(times, rates, from, to);
      take(times, rates, from, to);
      from = to;
    }
  }

  @Override
  public void finish() {
    close();
    held.forgetRate();
  }

  private void open(long time, double rate) {
    if (time < bucket.start() || time >= bucket.end()) {
      bucket = width.around(time, zone);
    }
    held.startBucket(bucket.start());
    sum = 0;
    min = rate;
    max = rate;
  }

  /** Adds readings up to the end of the bucket, and gives the index of the first that is left. */
  private int tally(long[] times, double[] rates, int from, int count) {
    long end = bucket.end();
    double total = sum;
    int i = from;
    for (; i < count && times[i] < end; i++) {
      double rate = rates[i];
      total += rate;
      if (rate < min) {
        min = rate;
      } else if (rate > max) {
        max = rate;
      }
    }
    sum = total;
    readings += i - from;
    return i;
  }

  private void close() {
    held.holdUntil(bucket.end());
    emit();
    readings = 0;
  }
}
