package io.colonnade.jobs.output;

import io.colonnade.jobs.table.CountedRows;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.FileSystemCache;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/**
 * Writes Parquet with encodings that suit time series, and checks the row counts in its footers.
 */
public record ParquetFiles(long rows, int files) {
  static Dataset<Row> read(DataFrameReader reader, List<Path> entries) {
    // Spark would take a bracket in a folder's name for a pattern.
    return reader
        .option("__globPaths__", false)
        .parquet(entries.stream().map(Path::toString).toArray(String[]::new));
  }

  static ParquetFiles write(Dataset<Row> rows, Path directory) throws IOException {
    return write(rows, List.of(), directory);
  }

  /** Adds the rows to a folder, and returns the counts of everything that it then holds. */
  static ParquetFiles write(Dataset<Row> rows, List<String> folderColumns, Path directory)
      throws IOException {
    SparkSession spark = rows.sparkSession();
    // Spark's default, INT96, has no statistics and reaches pandas without its zone.
    spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED");
    Configuration conf = spark.sessionState().newHadoopConf();
    FileSystem fs = FileSystemCache.get(directory, conf);
    long sent = count(fs, directory, conf).rows;
    sent +=
        CountedRows.write(
            rows,
            counted ->
                counted
                    .write()
                    .mode("append")
                    .options(encodings(rows))
                    .partitionBy(folderColumns.toArray(String[]::new))
                    .parquet(directory.toString()));
    ParquetFiles found = count(fs, directory, conf);
    if (found.rows != sent) {
      throw new ColonnadeException(
          "%d rows were written to %s, but the Parquet footers count %d"
              .formatted(sent, directory, found.rows));
    }
    return found;
  }

  /** Without a dictionary, version 2 stores times as bit-packed differences. */
  private static Map<String, String> encodings(Dataset<Row> rows) {
    Map<String, String> options =
        new HashMap<>(Map.of("compression", "zstd", "parquet.writer.version", "v2"));
    for (StructField field : rows.schema().fields()) {
      if (field.dataType().equals(DataTypes.TimestampType)) {
        options.put("parquet.enable.dictionary#" + field.name(), "false");
      }
    }
    return options;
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
