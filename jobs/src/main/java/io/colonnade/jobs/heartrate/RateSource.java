package io.colonnade.jobs.heartrate;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The table that an analysis reads.
 *
 * @param rows also those whose rate is not valid
 */
public record RateSource(String name, Dataset<Row> rows, ValidRates valid) {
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
