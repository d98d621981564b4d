package io.colonnade.jobs;

import io.colonnade.jobs.cli.RerunOptions;
import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.output.Export;
import io.colonnade.jobs.output.ParquetFiles;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.time.LocalDate;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "export", description = "Write any table as Parquet, by day if it has a time.")
final class ExportCommand extends Job {
  @Mixin TableOptions table;
  @Mixin RerunOptions rerun;

  @Option(names = "--out", required = true, paramLabel = "DIR", description = "Where to write.")
  String out;

  @Option(names = "--day", paramLabel = "DATE", description = "Replace only this day.")
  @Nullable LocalDate day;

  @Option(names = "--from", paramLabel = "DATE", description = "The first day to replace.")
  @Nullable LocalDate from;

  @Option(names = "--to", paramLabel = "DATE", description = "The day to stop before.")
  @Nullable LocalDate to;

  @Option(
      names = "--time-column",
      paramLabel = "NAME",
      description = "The column that gives the day; '' for none. Default: the key's first time.")
  @Nullable String timeColumn;

  @Override
  void run(SparkSession spark) throws IOException {
    if (day != null && (from != null || to != null)) {
      throw new ColonnadeException("Pass either --day, or --from and --to");
    }
    Export.Days days =
        day == null ? new Export.Days(from, to) : new Export.Days(day, day.plusDays(1));
    // CQL allows columns whose names differ only in letter case.
    spark.conf().set("spark.sql.caseSensitive", true);
    CatalogTable source = announce(table.toRead(spark));
    progress("Exporting " + source);
    ParquetFiles written =
        new Export(source, timeColumn, session.zone()).to(out, days, rerun.from(source));
    report(
        "Exported %s in %s to %s; the Parquet footers agree"
            .formatted(Counts.of(written.rows(), "row"), Counts.of(written.files(), "file"), out));
  }
}
