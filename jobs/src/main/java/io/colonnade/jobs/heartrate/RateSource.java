package io.colonnade.jobs.heartrate;

import static io.colonnade.jobs.heartrate.Readings.PET;
import static io.colonnade.jobs.heartrate.Readings.RATE;
import static io.colonnade.jobs.heartrate.Readings.TIME;
import static org.apache.spark.sql.functions.col;

import io.colonnade.storage.ColonnadeException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/**
 * The table that an analysis reads.
 *
 * @param rows the pet, time and rate of each row that has all three, also if the rate is not valid
 */
public record RateSource(String name, Dataset<Row> rows, ValidRates valid) {
  /** Takes the three columns from any table, and refuses one that lacks them. */
  public static RateSource of(String name, Dataset<Row> table, ValidRates valid) {
    DataType time = field(name, table, TIME).dataType();
    DataType rate = field(name, table, RATE).dataType();
    if (!(time.equals(DataTypes.TimestampType) || time.equals(DataTypes.TimestampNTZType))
        || !(rate instanceof NumericType)) {
      throw new ColonnadeException(
          "In %s, time must be a timestamp and heart_rate a number".formatted(name));
    }
    // To Spark, NaN is above infinity. A comparison is a filter that the reader can take.
    Column isNumber =
        rate.equals(DataTypes.DoubleType) || rate.equals(DataTypes.FloatType)
            ? col(RATE).lt(Double.POSITIVE_INFINITY)
            : col(RATE).isNotNull();
    Dataset<Row> rows =
        table
            .select(
                col(field(name, table, PET).name()).as(PET),
                col(field(name, table, TIME).name()).cast(DataTypes.TimestampType).as(TIME),
                col(field(name, table, RATE).name()).as(RATE))
            .where(col(PET).isNotNull().and(col(TIME).isNotNull()).and(isNumber));
    return new RateSource(name, rows, valid);
  }

  private static StructField field(String name, Dataset<Row> table, String column) {
    return Arrays.stream(table.schema().fields())
        .filter(field -> field.name().equalsIgnoreCase(column))
        .findFirst()
        .orElseThrow(
            () ->
                new ColonnadeException(
                    "There is no column %s in %s; it has %s"
                        .formatted(column, name, List.of(table.columns()))));
  }

  public Dataset<Row> readings() {
    return rows.where(valid.filter());
  }

  public RateSource where(Column condition) {
    return new RateSource(name, rows.where(condition), valid);
  }

  @Override
  public String toString() {
    return name;
  }
}
