package io.colonnade.jobs.output;

import io.colonnade.jobs.table.TableName;
import java.io.IOException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Keeps the rows in which two tables differ as Parquet, in place of those of the last run. */
public final class DiffFolder {
  private DiffFolder() {}

  public static void replace(String directory, TableName table, Dataset<Row> rows)
      throws IOException {
    // Differences are meant to go away, and either side may be another table on the next run.
    Rerun rerun = new Rerun("", true, Rerun.Missing.REMOVE);
    try (OutputFolder folder =
        OutputFolder.open(
            rows.sparkSession(), directory, "differences of " + table, rerun, name -> true)) {
      ParquetFiles.write(rows, folder.staging());
      folder.publish();
    }
  }
}
