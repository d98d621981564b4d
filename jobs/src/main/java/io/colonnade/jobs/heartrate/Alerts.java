package io.colonnade.jobs.heartrate;

import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;

import io.colonnade.jobs.series.Fold;
import io.colonnade.jobs.series.FoldOutput;
import io.colonnade.jobs.series.Folding;
import io.colonnade.jobs.series.SeriesBuffer;
import io.colonnade.jobs.series.SeriesFunction;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * Finds episodes and sensor gaps. An episode is a run of a pet's consecutive readings that are all
 * above the high limit, or all below the low one, with no gap inside.
 *
 * @param sustained the least time from an episode's first reading to its last; above zero
 * @param gap a longer time between two readings is a gap
 */
public record Alerts(Limit high, Limit low, Duration sustained, Duration gap)
    implements SeriesFunction {
  public static final String STARTED = "started";

  static final String ENDED = "ended";
  static final String KIND = "kind";

  /** Beats a minute or, if relative, a multiple of the pet's median rate. */
  public record Limit(double value, boolean relative) implements Serializable {
    double rate(double baseline) {
      return relative ? baseline * value : value;
    }

    @Override
    public String toString() {
      return value + (relative ? "x" : "");
    }
  }

  public Dataset<Row> of(Dataset<Row> readings) {
    return Folding.fold(readings, this);
  }

  /** The alerts that start in the scope. */
  public Dataset<Row> within(RateSource source, Scope scope) {
    // The whole history is read, so that a range cuts no episode and moves no baseline.
    return of(source.where(scope.petFilter()).readings()).where(scope.filter(STARTED));
  }

  @Override
  public StructType columns() {
    return new StructType()
        .add(STARTED, TimestampType)
        .add(KIND, StringType)
        .add(ENDED, TimestampType)
        .add("minutes", DoubleType)
        .add("readings", LongType)
        .add("peak_rate", DoubleType)
        .add("limit_rate", DoubleType);
  }

  @Override
  public Set<String> valueColumns() {
    return Set.of("peak_rate");
  }

  @Override
  public Fold start(ZoneId zone, FoldOutput output) {
    AlertFold alerts = new AlertFold(this, output);
    return high.relative() || low.relative() ? new AfterBaseline(alerts) : alerts;
  }

  /** Holds a pet's readings back until their median is known, so that they are read only once. */
  private static final class AfterBaseline implements Fold {
    private final AlertFold alerts;
    private final Fold waiting;
    private final Quantiles quantiles = new Quantiles();

    AfterBaseline(AlertFold alerts) {
      this.alerts = alerts;
      waiting = SeriesBuffer.delaying(alerts);
    }

    @Override
    public void add(long[] times, double[] rates, int count) {
      for (int i = 0; i < count; i++) {
        quantiles.add(rates[i]);
      }
      waiting.add(times, rates, count);
    }

    @Override
    public void finish() {
      alerts.useBaseline(quantiles.at(0.5));
      quantiles.clear();
      waiting.finish();
    }
  }
}
