package io.colonnade.jobs;

import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.jobs.ingest.IngestSettings;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The files that {@code ingest} and {@code load} read, and the options that they share. */
final class InputOptions {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Files, folders or globs. Text may be compressed.")
  List<String> files;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "That of text files, such as UTF-16 or windows-1252. Default: UTF-8.")
  @Nullable Charset encoding;

  @Option(names = "--dry-run", description = "Print the summary, and write nothing.")
  boolean dryRun;

  @Option(
      names = "--time-format",
      paramLabel = "FORMAT",
      description =
          "mdy, dmy, epoch-seconds, epoch-millis, or a pattern such as 'M/d/yyyy h:mm:ss a'.")
  @Nullable String timeFormat;

  @Option(
      names = "--repeated-hour",
      paramLabel = "earlier|later",
      description = "How to read a local time that came twice.")
  IngestSettings.@Nullable Pass repeatedHour;

  @Option(
      names = "--rejects",
      paramLabel = "DIR",
      description = "Keep bad lines here with their reasons, instead of stopping.")
  @Nullable String rejects;

  /** Refuses a folder of rejects that dropping a table could delete. */
  void requireRejectsOutside(CatalogTable target) {
    SparkSession spark = target.catalog().spark();
    if (rejects != null) {
      StoreFolders.requireOutside(spark, "--rejects", rejects);
      if (target.catalog().kind() == Catalog.Kind.STORE) {
        String keyspace = target.catalog().location() + "/" + target.name().keyspace();
        StoreFolders.requireOutside(spark, "--rejects", rejects, keyspace);
      }
    }
  }

  /** Appends rows. An empty cell must not delete what an earlier file stored. */
  static void store(Dataset<Row> rows, CatalogTable target) {
    try {
      rows.writeTo(target.sqlName()).option("ignoreNulls", "true").append();
    } catch (NoSuchTableException dropped) {
      throw new ColonnadeException(dropped.getSimpleMessage(), dropped);
    }
  }

  /** Adds bad lines to the folder of rejects, and fails if no line was good. */
  void keep(Dataset<Row> badLines, long good) {
    badLines.write().mode("append").json(Objects.requireNonNull(rejects));
    if (good == 0) {
      throw new ColonnadeException("No line could be stored. The reasons are in " + rejects);
    }
  }
}
