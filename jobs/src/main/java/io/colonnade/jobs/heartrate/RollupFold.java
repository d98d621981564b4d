package io.colonnade.jobs.heartrate;

import io.colonnade.jobs.heartrate.Rollup.Fill;
import io.colonnade.jobs.heartrate.Width.Bucket;
import io.colonnade.jobs.series.FoldOutput;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes the rows of a {@link Rollup}. */
final class RollupFold extends BucketFold {
  /** The rates follow the bucket and its count: minimum, maximum, means and percentiles. */
  private static final int FIRST_RATE = 2;

  private static final int RATES_BESIDES_PERCENTILES = 4;

  private final Rollup rollup;
  private final ZoneId zone;
  private final FoldOutput output;
  private final int columns;
  private final double[] fractions;
  private final Quantiles quantiles = new Quantiles();

  /** The pet's latest bucket, if gaps are filled. */
  private @Nullable Closed previous;

  private record Closed(Bucket bucket, @Nullable Object[] row, HeldTime held) {}

  RollupFold(Rollup rollup, ZoneId zone, FoldOutput output) {
    super(rollup.width(), zone, rollup.held());
    this.rollup = rollup;
    this.zone = zone;
    this.output = output;
    columns = rollup.columns().fields().length;
    fractions =
        rollup.percentiles().stream().mapToDouble(p -> p.movePointLeft(2).doubleValue()).toArray();
  }

  @Override
  void take(long[] times, double[] rates, int from, int to) {
    for (int i = from; fractions.length > 0 && i < to; i++) {
      quantiles.add(rates[i]);
    }
  }

  @Override
  void emit() {
    List<@Nullable Object> row = new ArrayList<>(columns);
    row.add(bucket.start());
    row.add(readings);
    row.add(min);
    row.add(max);
    row.add(mean());
    for (double fraction : fractions) {
      row.add(quantiles.at(fraction));
    }
    quantiles.clear();
    held.addTo(row);
    if (rollup.fill() != null) {
      row.add(false);
      Closed current = new Closed(bucket, row.toArray(), held.fork());
      if (previous != null && previous.bucket.end() < bucket.start()) {
        output.addAll(between(previous, current));
      }
      previous = current;
    }
    output.add(row.toArray());
  }

  @Override
  public void finish() {
    super.finish();
    previous = null;
  }

  private Iterator<@Nullable Object[]> between(Closed before, Closed after) {
    UnaryOperator<Bucket> next = last -> rollup.width().around(last.end(), zone);
    return Stream.iterate(
            next.apply(before.bucket), empty -> empty.start() < after.bucket.start(), next)
        .<@Nullable Object[]>map(empty -> filled(empty, before, after))
        .iterator();
  }

  /** Only rates are made up. The time that the last reading still covers is real. */
  private @Nullable Object[] filled(Bucket empty, Closed before, Closed after) {
    int rates = RATES_BESIDES_PERCENTILES + fractions.length;
    List<@Nullable Object> row = new ArrayList<>(columns);
    Collections.addAll(row, empty.start(), 0L);
    // The last of the rates is the mean over time, which comes with the covered time.
    row.addAll(Collections.nCopies(rates - 1, null));
    before.held.startBucket(empty.start());
    before.held.holdUntil(empty.end());
    before.held.addTo(row);
    row.add(true);
    double share =
        rollup.fill() == Fill.LINEAR
            ? (empty.start() - before.bucket.start())
                / (double) (after.bucket.start() - before.bucket.start())
            : 0;
    for (int i = FIRST_RATE; i < FIRST_RATE + rates; i++) {
      double from = (double) Objects.requireNonNull(before.row[i]);
      double to = (double) Objects.requireNonNull(after.row[i]);
      row.set(i, rollup.fill() == Fill.NULL ? null : from + (to - from) * share);
    }
    return row.toArray();
  }
}
