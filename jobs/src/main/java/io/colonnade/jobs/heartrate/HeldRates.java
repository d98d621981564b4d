package io.colonnade.jobs.heartrate;

import static io.colonnade.jobs.heartrate.Daily.DAY;
import static io.colonnade.jobs.heartrate.Readings.PET;
import static io.colonnade.jobs.heartrate.Readings.RATE;
import static io.colonnade.jobs.heartrate.Readings.TIME;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.date_add;
import static org.apache.spark.sql.functions.greatest;
import static org.apache.spark.sql.functions.lag;
import static org.apache.spark.sql.functions.lead;
import static org.apache.spark.sql.functions.least;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.max_by;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.to_date;
import static org.apache.spark.sql.functions.unix_millis;
import static org.apache.spark.sql.functions.when;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;

/**
 * Figures over time for each pet and day. A rate holds until the next reading, so that the many
 * samples of an exercise weigh no more than its length.
 *
 * @param gap the longest that a rate holds; at most {@link #LONGEST_GAP}
 * @param bounds the rates, in rising order, at which one zone ends and the next begins
 */
public record HeldRates(Duration gap, List<Integer> bounds) {
  /** Short enough that a rate is carried past one midnight at most. */
  public static final Duration LONGEST_GAP = Duration.ofHours(12);

  private static final String HELD = "held";
  private static final String BEATS = "beats";
  private static final String UNTIL = "until";
  private static final String LAST_RATE = "last_rate";
  private static final String CARRIED = "carried";

  /** The readings must include those within the gap before the first day that is wanted. */
  public Dataset<Row> of(Dataset<Row> readings) {
    // A window of a plain column comes first, because the scan can then compute it.
    Dataset<Row> paired =
        readings.withColumn("next", lead(TIME, 1).over(Window.partitionBy(PET).orderBy(TIME)));
    Column start = unix_millis(col(TIME));
    Column until = least(unix_millis(col("next")), start.plus(gap.toMillis()));
    Map<String, UnaryOperator<Column>> weights = weights();
    Column[] sums =
        Stream.concat(
                Stream.of(max_by(col(RATE), until).as(LAST_RATE)),
                weights.entrySet().stream()
                    .map(
                        w ->
                            sum(w.getValue().apply(col(RATE)).multiply(until.minus(start)))
                                .as(w.getKey())))
            .toArray(Column[]::new);
    // Only a day's last reading can hold past midnight. That part moves to the next day.
    Column overhang =
        greatest(lit(0), col(UNTIL).minus(unix_millis(date_add(col(DAY), 1).cast("timestamp"))));
    Dataset<Row> days =
        paired
            .groupBy(col(PET), to_date(col(TIME)).as(DAY))
            .agg(max(until).as(UNTIL), sums)
            .withColumn(CARRIED, overhang);
    WindowSpec series = Window.partitionBy(PET).orderBy(DAY);
    Column followsOn = lag(DAY, 1).over(series).equalTo(date_add(col(DAY), -1));
    Map<String, Column> totals = new HashMap<>();
    weights.forEach(
        (name, weight) -> {
          Column carried = weight.apply(col(LAST_RATE)).multiply(col(CARRIED));
          totals.put(
              name,
              col(name)
                  .minus(carried)
                  .plus(when(followsOn, lag(carried, 1).over(series)).otherwise(0)));
        });
    List<Column> figures = new ArrayList<>(List.of(col(PET), col(DAY)));
    days = days.withColumns(totals);
    figures.add(col(BEATS).divide(col(HELD)).as("time_avg_rate"));
    figures.add(col(HELD).divide(Duration.ofHours(1).toMillis()).as("hours_covered"));
    zones()
        .keySet()
        .forEach(zone -> figures.add(col(zone).divide(Duration.ofMinutes(1).toMillis()).as(zone)));
    return days.select(figures.toArray(Column[]::new));
  }

  /** For each sum, what a millisecond at some rate adds to it. */
  private Map<String, UnaryOperator<Column>> weights() {
    Map<String, UnaryOperator<Column>> weights = zones();
    weights.put(HELD, rate -> lit(1));
    weights.put(BEATS, rate -> rate.cast("double"));
    return weights;
  }

  private Map<String, UnaryOperator<Column>> zones() {
    Map<String, UnaryOperator<Column>> zones = new LinkedHashMap<>();
    for (int i = 0; i < bounds.size(); i++) {
      int from = bounds.get(i);
      if (i == 0) {
        zones.put("minutes_below_" + from, rate -> rate.lt(from).cast("int"));
      }
      int to = i + 1 < bounds.size() ? bounds.get(i + 1) : Integer.MAX_VALUE;
      zones.put("minutes_from_" + from, rate -> rate.geq(from).and(rate.lt(to)).cast("int"));
    }
    return zones;
  }
}
