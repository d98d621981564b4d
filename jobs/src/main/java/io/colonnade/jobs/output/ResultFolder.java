package io.colonnade.jobs.output;

import static org.apache.spark.sql.functions.not;

import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.table.Sql;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Keeps a result as Parquet. Results are small, so a rerun rewrites the rows that it keeps. */
public final class ResultFolder {
  private ResultFolder() {}

  /** Gives the number of rows that the folder then holds. */
  public static long replace(String directory, Result result) throws IOException {
    SparkSession spark = result.rows().sparkSession();
    try (OutputFolder folder =
        OutputFolder.open(spark, directory, result.definition(), name -> true)) {
      Dataset<Row> rows = result.rows();
      String[] old = folder.outgoing().stream().map(Path::toString).toArray(String[]::new);
      if (old.length > 0) {
        // Spark would take a bracket in the folder's name for a pattern.
        Dataset<Row> kept =
            spark.read().option("__globPaths__", false).parquet(old).where(not(result.scope()));
        rows = kept.isEmpty() ? rows : rows.unionByName(kept, true);
      }
      Dataset<Row> sorted =
          Sql.rebalance(rows, Readings.PET).sortWithinPartitions(Readings.PET, result.timeColumn());
      long written = ParquetFiles.write(sorted, List.of(), folder.staging()).rows();
      folder.publish();
      return written;
    }
  }
}
