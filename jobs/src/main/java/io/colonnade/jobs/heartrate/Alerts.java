package io.colonnade.jobs.heartrate;

import static io.colonnade.jobs.heartrate.Readings.PET;
import static io.colonnade.jobs.heartrate.Readings.RATE;
import static io.colonnade.jobs.heartrate.Readings.TIME;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.lag;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.percentile;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.unix_millis;
import static org.apache.spark.sql.functions.when;

import java.time.Duration;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;

/**
 * Finds episodes and sensor gaps. An episode is a run of a pet's consecutive readings that are all
 * above the high limit, or all below the low one, with no gap inside.
 *
 * @param sustained the least time from an episode's first reading to its last; above zero
 * @param gap a longer time between two readings is a gap
 */
public record Alerts(Limit high, Limit low, Duration sustained, Duration gap) {
  public static final String STARTED = "started";

  static final String ENDED = "ended";
  static final String KIND = "kind";
  private static final String BASELINE = "baseline";
  private static final String PREVIOUS = "previous";
  private static final String PREVIOUS_RATE = "previous_rate";
  private static final String LIMIT = "limit_rate";

  /** Beats a minute or, if relative, a multiple of the pet's median rate. */
  public record Limit(double value, boolean relative) {
    private Column rate() {
      return relative ? col(BASELINE).multiply(value) : lit(value);
    }

    @Override
    public String toString() {
      return value + (relative ? "x" : "");
    }
  }

  /** Every row must have a rate. */
  public Dataset<Row> in(Dataset<Row> readings) {
    WindowSpec series = Window.partitionBy(PET).orderBy(TIME);
    Column afterGap = millisBetween(PREVIOUS, TIME).gt(gap.toMillis());
    // Windows of plain columns come first, because the scan can then compute them.

    Dataset<Row> paired =
        readings.select(
            col("*"),
            lag(TIME, 1).over(series).as(PREVIOUS),
            lag(RATE, 1).over(series).as(PREVIOUS_RATE));
    Dataset<Row> marked =
        (high.relative() || low.relative() ? paired.join(baselines(readings), PET) : paired)
            .withColumn(KIND, kindOf(RATE))
            .withColumn(LIMIT, when(col(KIND).equalTo("high"), high.rate()).otherwise(low.rate()));
    Column continues =
        coalesce(col(KIND).equalTo(kindOf(PREVIOUS_RATE)).and(afterGap.equalTo(false)), lit(false));
    // A run is a series of readings of one kind. The reading after a gap always starts a new
    // run, so each run can also report the gap before it.
    Dataset<Row> runs =
        marked
            .where(col(KIND).isNotNull().or(afterGap))
            .withColumn("run", sum(when(continues, 0).otherwise(1)).over(series))
            .groupBy(PET, "run", KIND, LIMIT)
            .agg(
                min(when(afterGap, col(PREVIOUS))).as(PREVIOUS),
                min(TIME).as(STARTED),
                max(TIME).as(ENDED),
                count(RATE).as("readings"),
                when(col(KIND).equalTo("high"), max(RATE)).otherwise(min(RATE)).as("peak_rate"));
    Column isGap = col("is_gap");
    Column isEpisode =
        col(KIND).isNotNull().and(millisBetween(STARTED, ENDED).geq(sustained.toMillis()));
    return runs.withColumn("is_gap", explode(array(lit(true), lit(false))))
        .where(when(isGap, col(PREVIOUS).isNotNull()).otherwise(isEpisode))
        .select(
            col(PET),
            when(isGap, col(PREVIOUS)).otherwise(col(STARTED)).as(STARTED),
            when(isGap, "gap").otherwise(col(KIND)).as(KIND),
            when(isGap, col(STARTED)).otherwise(col(ENDED)).as(ENDED),
            when(isGap, 0L).otherwise(col("readings")).as("readings"),
            when(not(isGap), col("peak_rate")).as("peak_rate"),
            when(not(isGap), col(LIMIT)).as(LIMIT))
        .withColumn("minutes", millisBetween(STARTED, ENDED).divide(60_000))
        .select(PET, STARTED, KIND, ENDED, "minutes", "readings", "peak_rate", LIMIT);
  }

  private Column kindOf(String rate) {
    return when(col(rate).gt(high.rate()), "high").when(col(rate).lt(low.rate()), "low");
  }

  private static Dataset<Row> baselines(Dataset<Row> readings) {
    return readings.groupBy(PET).agg(percentile(col(RATE), lit(0.5)).as(BASELINE));
  }

  private static Column millisBetween(String from, String to) {
    return unix_millis(col(to)).minus(unix_millis(col(from)));
  }
}
