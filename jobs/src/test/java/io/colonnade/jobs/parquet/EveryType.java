package io.colonnade.jobs.parquet;

import io.colonnade.connector.testing.Sparks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Rows of every type that a table shows, with nulls at each level and the ends of each range. */
public final class EveryType {
  private EveryType() {}

  public static SparkSession session() {
    return Sparks.newSession(
        Map.of(
            "spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS",
            "spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED",
            "spark.sql.parquet.datetimeRebaseModeInRead", "EXCEPTION"));
  }

  /** In one task. Over 20,000 rows make several pages. */
  public static Dataset<Row> rows(SparkSession spark, int count) {
    return spark
        .range(0, count, 1, 1)
        .selectExpr(
            "id",
            "concat('key é', id div 7000) AS runs",
            "if(id % 11 = 0, NULL, repeat('x', int(id % 3))) AS few",
            "if(id % 13 = 0, NULL, string(hash(id))) AS `a.b c`",
            "if(id < 21000, NULL, 'late') AS late",
            "if(id > 5, NULL, 'early') AS early",
            "if(id % 5 = 0, NULL, id % 3 = 0) AS flag",
            "tinyint(id % 256 - 128) AS tiny",
            "smallint(id % 1000 * 65 - 32768) AS small",
            "if(id % 2 = 0, hash(id), array(-2147483648, 2147483647, NULL)[int(id % 3)]) AS whole",
            "if(id % 2 = 0, xxhash64(id), if(id % 4 = 1, -9223372036854775808, 9223372036854775807)) AS big",
            "int(NULL) AS nothing",
            "array(float('NaN'), float('-0.0'), 0F, float('-inf'), NULL)[int(id % 5)] AS single",
            "if(id % 9 = 0, NULL, hash(id) / 7D) AS ratio",
            "date_add(DATE '0001-01-01', int(id * 61)) AS day",
            "if(id % 17 = 0, NULL, timestamp_millis((id - 9000) * 4000000001)) AS time",
            "CAST(if(id % 3 = 0, NULL, hash(id) / 1024) AS decimal(38,18)) AS amount",
            "CAST(concat(if(id % 2 = 0, '-', ''), repeat('9', int(id % 38) + 1)) AS decimal(38,0)) AS huge",
            "CAST(id % 200 - 100 AS decimal(4,1)) AS brief",
            "unhex(repeat('FF', int(id % 4))) AS blob",
            "if(id % 6 = 0, NULL, slice(array(id, NULL, 3), 1, int(id % 4))) AS list",
            "if(id % 4 = 0, NULL, named_struct('0', nullif(id % 3, 0), '1', if(id % 5 = 0, NULL, array('a', 'a')))) AS tuple",
            "if(id % 8 = 0, NULL, map_filter(map(1, array(array(1), array(), NULL), 2, NULL, 3, array()), (k, v) -> k <= id % 4)) AS deep",
            "map(named_struct('k', array(id % 2)), named_struct('m', map('n', id), 't', timestamp_seconds(id))) AS keyed");
  }

  public static long write(Dataset<Row> rows, @Nullable DayFolders days, Path folder)
      throws IOException {
    return ParquetJob.write(
        rows,
        days,
        new org.apache.hadoop.fs.Path(folder.toUri()),
        rows.sparkSession().sessionState().newHadoopConf());
  }
}
