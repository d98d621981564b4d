package io.colonnade.jobs.heartrate;

import static io.colonnade.jobs.heartrate.Readings.PET;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Tells which stored rows of an analysis were computed from readings that are gone. */
public interface LossCheck {
  /** What one row is called in messages. */
  String noun();

  /** The column that, with the pet, identifies a row. */
  String timeColumn();

  /** The stored rows that have lost some or all of their readings. */
  Dataset<Row> missing(Dataset<Row> stored, Dataset<Row> fresh);

  /** The fresh rows, without those that describe the same time as a kept one. */
  Dataset<Row> besides(Dataset<Row> fresh, Dataset<Row> kept);

  /** Joins a column of the aliases "stored" and "fresh". */
  static Column same(String column) {
    return col("stored." + column).equalTo(col("fresh." + column));
  }

  /**
   * Rows that count the readings of a fixed period, so that a lower count shows a loss.
   *
   * @param withZeros computes the fresh rows with every rate as a reading
   */
  record Buckets(String noun, String timeColumn, Supplier<Dataset<Row>> withZeros)
      implements LossCheck {
    @Override
    public Dataset<Row> missing(Dataset<Row> stored, Dataset<Row> fresh) {
      Dataset<Row> fewer = withFewer(stored, fresh, lit(true)).localCheckpoint();
      // A result of an earlier release counted zeros, which its minimum shows.
      if (fewer.where(col("min_rate").leq(0)).isEmpty()) {
        return fewer;
      }
      return withFewer(fewer, withZeros.get(), col("stored.min_rate").leq(0));
    }

    /** The stored rows, except those for which a comparable fresh one has as many readings. */
    private Dataset<Row> withFewer(Dataset<Row> stored, Dataset<Row> fresh, Column comparable) {
      Column asMany =
          col("stored.readings").isNull().or(col("stored.readings").leq(col("fresh.readings")));
      Column intact = same(PET).and(same(timeColumn)).and(asMany).and(comparable);
      return stored.as("stored").join(fresh.as("fresh"), intact, "left_anti");
    }

    @Override
    public Dataset<Row> besides(Dataset<Row> fresh, Dataset<Row> kept) {
      return fresh.join(kept, new String[] {PET, timeColumn}, "left_anti");
    }
  }
}
