package io.colonnade.jobs;

import io.colonnade.jobs.cli.AlertOptions;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.report.ReportContent;
import io.colonnade.jobs.report.ReportFigures;
import io.colonnade.jobs.report.ReportPage;
import java.io.IOException;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "report", description = "Draw a pet's days, alerts and resting trend in one page.")
final class ReportCommand extends Job {
  @Mixin ReadingsInput input;
  @Mixin AlertOptions limits;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE.html",
      description = "The page to write. It replaces an earlier report, and no other file.")
  String file = "";

  @Override
  void run(SparkSession spark) throws IOException {
    ReportPage page = new ReportPage(spark, file);
    ReadingsInput.Selection selection =
        input.select(announce(input.table.toRead(spark)), session.zone(), false);
    progress("Computing the days and alerts of " + selection.source());
    ReportContent report =
        new ReportFigures(selection.source(), selection.scope(), limits.alerts())
            .collect(selection.originalIds());
    page.write(report);
    report(
        "Drew %s, with %s and %s, in %s"
            .formatted(
                Counts.of(report.pets().size(), "pet"),
                Counts.of(report.pets().stream().mapToInt(pet -> pet.days().size()).sum(), "day"),
                Counts.of(
                    report.pets().stream().mapToInt(pet -> pet.alerts().size()).sum(), "alert"),
                file));
  }
}
