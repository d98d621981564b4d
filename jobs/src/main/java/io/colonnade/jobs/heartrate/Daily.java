package io.colonnade.jobs.heartrate;

import static io.colonnade.jobs.heartrate.Readings.PET;
import static io.colonnade.jobs.heartrate.Readings.RATE;
import static io.colonnade.jobs.heartrate.Readings.TIME;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.date_add;
import static org.apache.spark.sql.functions.date_trunc;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.percentile;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.to_date;
import static org.apache.spark.sql.functions.unix_seconds;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Resting rate, range and coverage for each pet and day. Resting rate and coverage count minutes
 * and not readings, because trackers sample more often during exercise.
 */
public final class Daily {
  public static final String DAY = "day";

  private static final double RESTING_QUANTILE = 0.1;

  private Daily() {}

  public static Dataset<Row> of(Dataset<Row> readings) {
    Column minutesInDay = midnight(date_add(col(DAY), 1)).minus(midnight(col(DAY))).divide(60);
    return readings
        .groupBy(col(PET), date_trunc("minute", col(TIME)).as("minute"))
        .agg(
            count(RATE).as("readings"),
            sum(RATE).as("total"),
            min(RATE).as("min_rate"),
            max(RATE).as("max_rate"))
        .groupBy(col(PET), to_date(col("minute")).as(DAY))
        .agg(
            sum("readings").as("readings"),
            percentile(col("total").divide(col("readings")), lit(RESTING_QUANTILE))
                .as("resting_rate"),
            min("min_rate").as("min_rate"),
            max("max_rate").as("max_rate"),
            sum("total").divide(sum("readings")).as("avg_rate"),
            count(lit(1)).as("coverage"))
        .withColumn("coverage", col("coverage").divide(minutesInDay));
  }

  private static Column midnight(Column day) {
    return unix_seconds(day.cast("timestamp"));
  }
}
