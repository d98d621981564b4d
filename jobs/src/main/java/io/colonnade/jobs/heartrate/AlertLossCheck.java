package io.colonnade.jobs.heartrate;

import static io.colonnade.jobs.heartrate.Alerts.ENDED;
import static io.colonnade.jobs.heartrate.Alerts.KIND;
import static io.colonnade.jobs.heartrate.Alerts.STARTED;
import static io.colonnade.jobs.heartrate.LossCheck.same;
import static io.colonnade.jobs.heartrate.Readings.PET;
import static io.colonnade.jobs.heartrate.Readings.TIME;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.array_distinct;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.sequence;
import static org.apache.spark.sql.functions.to_date;
import static org.apache.spark.sql.functions.when;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * An alert may rightly go while its readings stay: a late reading fills a gap, or a baseline moves.
 * So one that changed is missing only if the source lacks readings that it was made from, which are
 * all those of an episode, and the two on either side of a gap.
 */
public record AlertLossCheck(RateSource source) implements LossCheck {
  @Override
  public String noun() {
    return "alert";
  }

  @Override
  public String timeColumn() {
    return STARTED;
  }

  @Override
  public Dataset<Row> missing(Dataset<Row> stored, Dataset<Row> fresh) {
    Column unchanged = same(PET).and(same(STARTED)).and(same(ENDED)).and(same("readings"));
    Dataset<Row> changed =
        stored.as("stored").join(fresh.as("fresh"), unchanged, "left_anti").localCheckpoint();
    if (changed.isEmpty()) {
      return changed;
    }
    Column isGap = col(KIND).equalTo("gap");
    Column first = to_date(col(STARTED));
    Column last = to_date(col(ENDED));
    // Joining by day as well keeps a reading from being compared with all of its pet's alerts.
    Column days = when(isGap, array_distinct(array(first, last))).otherwise(sequence(first, last));
    Dataset<Row> intact =
        changed
            .select(PET, STARTED, ENDED, KIND, "readings", "peak_rate")
            .withColumn("day", explode(days))
            .join(source.rows().withColumn("day", to_date(col(TIME))), new String[] {PET, "day"})
            .where(
                when(isGap, col(TIME).isin(col(STARTED), col(ENDED)))
                    .otherwise(col(TIME).between(col(STARTED), col(ENDED))))
            // An earlier release took zeros for readings, in a gap's ends and in low episodes.
            .where(source.valid().filter().or(isGap).or(col("peak_rate").leq(0)))
            .groupBy(col(PET), col(STARTED), when(isGap, 2).otherwise(col("readings")).as("needed"))
            .count()
            .where(col("count").geq(col("needed")));
    return changed.join(intact, new String[] {PET, STARTED}, "left_anti");
  }

  /** What remains of a kept episode must not be stored as a second, shorter one. */
  @Override
  public Dataset<Row> besides(Dataset<Row> fresh, Dataset<Row> kept) {
    Column start = col("fresh." + STARTED);
    Column inside = start.geq(col("stored." + STARTED)).and(start.lt(col("stored." + ENDED)));
    return fresh.as("fresh").join(kept.as("stored"), same(PET).and(inside), "left_anti");
  }
}
