package io.colonnade.jobs.heartrate;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * How the figures over time are defined. A rate holds until the next reading, so that the many
 * samples of an exercise weigh no more than its length.
 *
 * @param gap the longest that a rate holds
 * @param bounds the rates, in rising order, at which one zone ends and the next begins
 */
public record HeldRates(Duration gap, List<Integer> bounds) implements Serializable {
  public static final HeldRates DEFAULT = new HeldRates(Duration.ofMinutes(15), List.of());

  /** What this adds to the definition of a result. */
  public String definition() {
    return (gap.equals(DEFAULT.gap) ? "" : ", with rates held for " + gap.toSeconds() + " s")
        + (bounds.isEmpty() ? "" : ", with zones from " + bounds);
  }

  /** Adds the columns that {@link HeldTime#addTo} fills. */
  StructType addTo(StructType others) {
    StructType columns =
        others
            .add("time_avg_rate", DataTypes.DoubleType)
            .add("hours_covered", DataTypes.DoubleType);
    if (!bounds.isEmpty()) {
      columns = columns.add("minutes_below_" + bounds.get(0), DataTypes.DoubleType);
    }
    for (int bound : bounds) {
      columns = columns.add("minutes_from_" + bound, DataTypes.DoubleType);
    }
    return columns;
  }
}
