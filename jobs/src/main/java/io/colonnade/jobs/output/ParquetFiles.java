package io.colonnade.jobs.output;

import io.colonnade.jobs.parquet.DayFolders;
import io.colonnade.jobs.parquet.ParquetJob;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.FileSystemCache;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Writes Parquet, and checks the row counts in its footers. */
public record ParquetFiles(long rows, int files) {
  static Dataset<Row> read(DataFrameReader reader, List<Path> entries) {
    // Spark would take a bracket in a folder's name for a pattern.
    return reader
        .option("__globPaths__", false)
        .parquet(entries.stream().map(Path::toString).toArray(String[]::new));
  }

  static ParquetFiles write(Dataset<Row> rows, Path directory) throws IOException {
    return write(rows, null, directory);
  }

  /** Adds the rows to a folder, and returns the counts of everything that it then holds. */
  static ParquetFiles write(Dataset<Row> rows, @Nullable DayFolders days, Path directory)
      throws IOException {
    Configuration conf = rows.sparkSession().sessionState().newHadoopConf();
    FileSystem fs = FileSystemCache.get(directory, conf);
    long sent = count(fs, directory, conf).rows;
    sent += ParquetJob.write(rows, days, directory, conf);
    ParquetFiles found = count(fs, directory, conf);
    if (found.rows != sent) {
      throw new ColonnadeException(
          "%d rows were written to %s, but the Parquet footers count %d"
              .formatted(sent, directory, found.rows));
    }
    return found;
  }

  private static ParquetFiles count(FileSystem fs, Path directory, Configuration conf)
      throws IOException {
    long rows = 0;
    List<String> files = Entries.files(fs, directory);
    for (String file : files) {
      try (ParquetFileReader footer =
          ParquetFileReader.open(HadoopInputFile.fromPath(new Path(directory, file), conf))) {
        rows += footer.getRecordCount();
      }
    }
    return new ParquetFiles(rows, files.size());
  }
}
