package io.colonnade.jobs.heartrate;

import static io.colonnade.jobs.heartrate.Readings.PET;
import static io.colonnade.jobs.heartrate.Readings.RATE;
import static io.colonnade.jobs.heartrate.Readings.TIME;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.percentile;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Statistics for each pet and bucket of time. Every row must have a rate. */
public final class Rollup {
  public static final String BUCKET = "bucket";

  private static final String PERCENTILES = "percentiles";

  private Rollup() {}

  /** Percentiles are exact, run from 0 to 100, and add columns such as {@code p99_9_rate}. */
  public static Dataset<Row> of(Dataset<Row> readings, Width width, List<BigDecimal> percentiles) {
    List<Column> statistics =
        new ArrayList<>(
            List.of(min(RATE).as("min_rate"), max(RATE).as("max_rate"), avg(RATE).as("avg_rate")));
    if (!percentiles.isEmpty()) {
      Column[] fractions =
          percentiles.stream()
              .map(percentile -> lit(percentile.movePointLeft(2).doubleValue()))
              .toArray(Column[]::new);
      statistics.add(percentile(col(RATE), array(fractions)).as(PERCENTILES));
    }
    Dataset<Row> rollup =
        readings
            .groupBy(col(PET), width.bucket(col(TIME)).as(BUCKET))
            .agg(count(RATE).as("readings"), statistics.toArray(Column[]::new))
            .withColumn(BUCKET, col(BUCKET).cast("timestamp"));
    for (int i = 0; i < percentiles.size(); i++) {
      String name = percentiles.get(i).stripTrailingZeros().toPlainString().replace('.', '_');
      rollup = rollup.withColumn("p" + name + "_rate", col(PERCENTILES).getItem(i));
    }
    return rollup.drop(PERCENTILES);
  }

  public static boolean isPercentile(String column) {
    return column.matches("p\\d+(_\\d+)?_rate");
  }
}
