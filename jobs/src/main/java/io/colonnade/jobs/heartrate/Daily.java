package io.colonnade.jobs.heartrate;

import static io.colonnade.jobs.heartrate.Readings.TIME;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.LongType;

import io.colonnade.jobs.series.Fold;
import io.colonnade.jobs.series.FoldOutput;
import io.colonnade.jobs.series.Folding;
import io.colonnade.jobs.series.SeriesFunction;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Resting rate, range and coverage for each pet and day. Resting rate and coverage count minutes
 * and not readings, because trackers sample more often during exercise.
 */
public record Daily(HeldRates held) implements SeriesFunction {
  public static final String DAY = "day";

  private static final double RESTING_QUANTILE = 0.1;

  public Dataset<Row> of(Dataset<Row> readings) {
    return Folding.fold(readings, this);
  }

  /** The days that the scope touches. */
  public Dataset<Row> within(RateSource source, Scope scope) {
    Scope needed = scope.covering(Width.DAY).earlierBy(held.gap());
    return of(source.where(needed.filter(TIME)).readings()).where(filter(scope));
  }

  /** Selects the result's rows that the scope touches. */
  public static Column filter(Scope scope) {
    return scope.aligned(Width.DAY).filter(DAY);
  }

  @Override
  public StructType columns() {
    return held.addTo(
        new StructType()
            .add(DAY, DateType)
            .add("readings", LongType)
            .add("resting_rate", DoubleType)
            .add("min_rate", DoubleType)
            .add("max_rate", DoubleType)
            .add("avg_rate", DoubleType)
            .add("coverage", DoubleType));
  }

  @Override
  public Set<String> valueColumns() {
    return Set.of("min_rate", "max_rate");
  }

  @Override
  public Fold start(ZoneId zone, FoldOutput output) {
    return new Days(held, zone, output);
  }

  private static final class Days extends BucketFold {
    private final ZoneId zone;
    private final FoldOutput output;
    private final Quantiles minuteMeans = new Quantiles();
    private long minuteEnd;
    private double minuteSum;
    private int minuteReadings;

    Days(HeldRates held, ZoneId zone, FoldOutput output) {
      super(Width.DAY, zone, held);
      this.zone = zone;
      this.output = output;
    }

    @Override
    void take(long[] times, double[] rates, int from, int to) {
      for (int i = from; i < to; i++) {
        if (minuteReadings == 0 || times[i] >= minuteEnd) {
          closeMinute();
          minuteEnd = times[i] - (times[i] - bucket.start()) % HeldTime.MINUTE + HeldTime.MINUTE;
        }
        minuteSum += rates[i];
        minuteReadings++;
      }
    }

    private void closeMinute() {
      if (minuteReadings > 0) {
        minuteMeans.add(minuteSum / minuteReadings);
      }
      minuteSum = 0;
      minuteReadings = 0;
    }

    @Override
    void emit() {
      closeMinute();
      Instant start = Instant.EPOCH.plus(bucket.start(), ChronoUnit.MICROS);
      double minutesInDay = (bucket.end() - bucket.start()) / (double) HeldTime.MINUTE;
      List<@Nullable Object> row = new ArrayList<>();
      row.add((int) LocalDate.ofInstant(start, zone).toEpochDay());
      Collections.addAll(row, readings, minuteMeans.at(RESTING_QUANTILE), min, max, mean());
      row.add(minuteMeans.size() / minutesInDay);
      held.addTo(row);
      output.add(row.toArray());
      minuteMeans.clear();
    }
  }
}
