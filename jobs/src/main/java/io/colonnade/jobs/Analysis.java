package io.colonnade.jobs;

import io.colonnade.jobs.cli.RerunOptions;
import io.colonnade.jobs.cli.TargetOptions;
import io.colonnade.jobs.heartrate.RateSource;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.heartrate.Scope;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.output.PrintFormat;
import io.colonnade.jobs.output.Rerun;
import io.colonnade.jobs.output.Result;
import io.colonnade.jobs.output.ResultFolder;
import io.colonnade.jobs.output.ResultTable;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that turns readings into a result, which it stores, writes as Parquet or prints. */
abstract class Analysis extends Job {
  @Mixin ReadingsInput input;
  @Mixin TargetOptions target;
  @Mixin RerunOptions rerun;

  @Option(names = "--out", paramLabel = "DIR", description = "Write the result here as Parquet.")
  @Nullable String out;

  @Option(
      names = "--format",
      paramLabel = "table|csv|raw-csv",
      description = "How to print the result when there is no --into or --out.")
  PrintFormat format = PrintFormat.TABLE;

  abstract Result analyse(RateSource source, Scope scope);

  @Override
  final void run(SparkSession spark) throws IOException {
    if (out != null && target.isGiven()) {
      throw new ColonnadeException("Pass either --into or --out");
    }
    if (target.isGiven() && !target.namesTable()) {
      throw new ColonnadeException("Name the table to write with --into");
    }
    CatalogTable source = announce(input.table.toRead(spark));
    Rerun fate = rerun.from(source);
    ReadingsInput.Selection selection =
        input.select(source, session.zone(), fate.missing() != null);
    Result figures = analyse(selection.source(), selection.scope());
    Result result = figures.withRows(selection.named(figures.rows()));
    progress("Computing " + result.definition());
    if (out != null) {
      report("Wrote " + Counts.of(ResultFolder.replace(out, result, fate), "row") + " to " + out);
    } else if (target.isGiven()) {
      CatalogTable into = target.table(source);
      ResultTable.Change change = ResultTable.replace(into, result, selection.petType(), fate);
      report(
          "Stored %s in %s%s"
              .formatted(
                  Counts.of(change.stored(), "row"),
                  into,
                  change.removed() == 0
                      ? ""
                      : ", removed " + Counts.of(change.removed(), "old row")));
    } else {
      // A sort of many partitions samples them first, which would read the table twice.
      Dataset<Row> rows =
          format == PrintFormat.TABLE ? result.rows() : result.rows().repartition(1);
      format.print(rows.orderBy(Readings.PET, result.timeColumn()), out(), err());
    }
  }
}
