package io.colonnade.jobs.parquet;

import io.colonnade.jobs.files.FileSystems;
import java.io.IOException;
import java.io.Serializable;
import java.lang.ref.Reference;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Writes Parquet in a Spark job. Each attempt of a task writes files of its own in {@code
 * _attempts}, and the driver moves in those of the one attempt whose result Spark accepted. The
 * files of a failed or speculative attempt therefore never count, even if it outlives the job.
 */
public final class ParquetJob implements Serializable {
  private static final long serialVersionUID = 1L;

  /** What an attempt wrote. It is no record, since Spark 3.5's Kryo cannot read one. */
  private static final class AttemptResult implements Serializable {
    private static final long serialVersionUID = 1L;

    final long rows;
    final String[] files;

    AttemptResult(long rows, List<String> files) {
      this.rows = rows;
      this.files = files.toArray(String[]::new);
    }
  }

  private interface Filling {
    void fill(AttemptFiles files) throws IOException;
  }

  private final HashMap<String, String> settings = new HashMap<>();
  private final URI attempts;
  private final StructType schema;
  private final @Nullable DayFolders days;

  private ParquetJob(
      Configuration conf, Path attempts, StructType schema, @Nullable DayFolders days) {
    for (Map.Entry<String, String> setting : conf) {
      settings.put(setting.getKey(), setting.getValue());
    }
    this.attempts = attempts.toUri();
    this.schema = schema;
    this.days = days;
  }

  /**
   * Adds the rows to a folder, and returns their number. The caller deletes {@code _attempts} with
   * that folder.
   */
  public static long write(
      Dataset<Row> rows, @Nullable DayFolders days, Path folder, Configuration conf)
      throws IOException {
    FileSystem fs = FileSystems.of(folder, conf);
    Path attempts = fs.makeQualified(new Path(folder, "_attempts"));
    ParquetJob job = new ParquetJob(conf, attempts, rows.schema(), days);
    QueryExecution query = rows.queryExecution();
    List<AttemptResult> results =
        new ArrayList<>(
            SQLExecution.withNewExecutionId(
                query, Option.apply("write Parquet"), () -> job.run(query.executedPlan())));
    long written = results.stream().mapToLong(result -> result.rows).sum();
    if (written == 0 && days == null) {
      results.add(job.attempt(AttemptFiles::addSchema));
    }
    for (AttemptResult result : results) {
      for (String file : result.files) {
        Path target = new Path(folder, file);
        fs.mkdirs(target.getParent());
        if (!fs.rename(new Path(attempts, target.getName()), target)) {
          throw new IOException("Cannot move %s out of %s".formatted(file, attempts));
        }
      }
    }
    return written;
  }

  private List<AttemptResult> run(SparkPlan plan) {
    return PlanBatches.branches(plan).stream()
        .map(this::tasks)
        .reduce(JavaRDD::union)
        .orElseThrow()
        .collect();
  }

  private JavaRDD<AttemptResult> tasks(SparkPlan plan) {
    PlanBatches batches = PlanBatches.of(plan);
    if (batches == null) {
      return plan.execute()
          .toJavaRDD()
          .mapPartitions(rows -> List.of(attempt(files -> files.addRows(rows))).iterator());
    }
    int[] ordinals = batches.ordinals();
    return batches
        .source()
        .executeColumnar()
        .toJavaRDD()
        .mapPartitions(
            input -> List.of(attempt(files -> files.addBatches(input, ordinals))).iterator());
  }

  private AttemptResult attempt(Filling filling) throws IOException {
    Configuration conf = new Configuration(false);
    settings.forEach(conf::set);
    Path folder = new Path(attempts);
    try (AttemptFiles files =
        new AttemptFiles(FileSystems.of(folder, conf), folder, schema, days)) {
      filling.fill(files);
      return new AttemptResult(files.rows(), files.finish());
    } finally {
      // The file system may be closed once its configuration is unreachable.
      Reference.reachabilityFence(conf);
    }
  }
}
