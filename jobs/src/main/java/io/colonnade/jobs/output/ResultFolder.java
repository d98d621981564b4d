package io.colonnade.jobs.output;

import static org.apache.spark.sql.functions.not;

import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.table.Sql;
import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Keeps a result as Parquet. Results are small, so a rerun rewrites the rows that it keeps. */
public final class ResultFolder {
  private ResultFolder() {}

  /**
   * Replaces the result's scope in the folder, and returns the number of rows that it then holds.
   */
  public static long replace(String directory, Result result, Rerun rerun) throws IOException {
    SparkSession spark = result.rows().sparkSession();
    try (OutputFolder folder =
        OutputFolder.open(spark, directory, result.definition(), rerun, name -> true)) {
      Dataset<Row> rows = result.rows();
      if (!folder.outgoing().isEmpty()) {
        Dataset<Row> stored = ParquetFiles.read(spark.read(), folder.outgoing());
        Dataset<Row> kept = stored.where(not(result.scope()));
        Optional<Dataset<Row>> missing =
            result.withRows(rows.persist()).toKeep(stored, rerun, directory);
        if (missing.isPresent()) {
          rows = result.lossCheck().besides(rows, missing.get());
          kept = kept.unionByName(missing.get());
        }
        if (!kept.isEmpty()) {
          rows =
              Sql.rebalance(rows.unionByName(kept, true), Readings.PET)
                  .sortWithinPartitions(Readings.PET, result.timeColumn());
        }
      }
      // Fresh rows alone need no shuffle: each pet's come together, in time order.
      long written = ParquetFiles.write(rows, folder.staging()).rows();
      folder.publish();
      return written;
    } finally {
      result.rows().unpersist();
    }
  }
}
