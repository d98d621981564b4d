package io.colonnade.jobs.heartrate;

import static io.colonnade.jobs.heartrate.Readings.TIME;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;

import io.colonnade.jobs.series.Fold;
import io.colonnade.jobs.series.FoldOutput;
import io.colonnade.jobs.series.Folding;
import io.colonnade.jobs.series.SeriesFunction;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Statistics for each pet and bucket of time.
 *
 * @param percentiles distinct, from 0 to 100. Each adds a column such as {@code p99_9_rate}
 * @param fill null to leave out the buckets that have no reading
 */
public record Rollup(Width width, HeldRates held, List<BigDecimal> percentiles, @Nullable Fill fill)
    implements SeriesFunction {
  public static final String BUCKET = "bucket";

  /** The rates of an empty bucket between two of a pet's that have readings. */
  public enum Fill {
    NULL,
    /** Those of the bucket before the gap. */
    LAST,
    /** On a line in time between the starts of the buckets before and after the gap. */
    LINEAR;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Dataset<Row> of(Dataset<Row> readings) {
    return Folding.fold(readings, this);
  }

  /** The buckets that the scope touches. */
  public Dataset<Row> within(RateSource source, Scope scope) {
    // The ends of a gap may be any time away, and a range must not change how it is filled.
    Column needed =
        fill == null ? scope.covering(width).earlierBy(held.gap()).filter(TIME) : scope.petFilter();
    return of(source.where(needed).readings()).where(filter(scope));
  }

  /** Selects the result's rows that the scope touches. */
  public Column filter(Scope scope) {
    return scope.aligned(width).filter(BUCKET);
  }

  public static boolean isPercentile(String column) {
    return column.matches("p\\d+(_\\d+)?_rate");
  }

  @Override
  public StructType columns() {
    StructType columns =
        new StructType()
            .add(BUCKET, TimestampType)
            .add("readings", LongType)
            .add("min_rate", DoubleType)
            .add("max_rate", DoubleType)
            .add("avg_rate", DoubleType);
    for (BigDecimal percentile : percentiles) {
      String digits = percentile.stripTrailingZeros().toPlainString().replace('.', '_');
      columns = columns.add("p" + digits + "_rate", DoubleType);
    }
    return fill == null ? held.addTo(columns) : held.addTo(columns).add("filled", BooleanType);
  }

  @Override
  public Set<String> valueColumns() {
    return Set.of("min_rate", "max_rate");
  }

  @Override
  public Fold start(ZoneId zone, FoldOutput output) {
    return new RollupFold(this, zone, output);
  }
}
