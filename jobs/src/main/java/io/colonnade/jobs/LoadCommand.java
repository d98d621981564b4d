package io.colonnade.jobs;

import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.load.CheckedInput;
import io.colonnade.jobs.load.LoadSettings;
import io.colonnade.jobs.load.Target;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "load", description = "Store CSV, JSON or Parquet in any table, by column name.")
final class LoadCommand extends Job {
  @Mixin TableOptions table;
  @Mixin InputOptions input;

  @Option(
      names = "--rename",
      paramLabel = "NAME=COLUMN",
      description = "The table's column for one that the files call otherwise; repeatable.")
  Map<String, String> renamed = new LinkedHashMap<>();

  @Option(
      names = "--skip",
      paramLabel = "NAME",
      description = "A column of the files to leave out; repeatable.")
  List<String> skipped = new ArrayList<>();

  @Option(
      names = "--decimal-comma",
      description = "In CSV, read 1,234 as a fraction, and refuse a point.")
  boolean decimalComma;

  @Override
  void run(SparkSession spark) {
    if (!table.namesTable()) {
      throw new ColonnadeException("Name the table to load into with --table KEYSPACE.TABLE");
    }
    table.backend().toWrite(spark);
    CatalogTable target = table.toRead(spark);
    input.requireRejectsOutside(target);
    LoadSettings settings =
        new LoadSettings(
            Target.of(target, renamed, skipped),
            input.timeFormat,
            session.zone(),
            input.repeatedHour,
            input.encoding == null ? null : input.encoding.name(),
            decimalComma,
            input.rejects != null);
    progress("Reading");
    try (CheckedInput checked = CheckedInput.read(spark, input.files, settings)) {
      if (!input.dryRun) {
        if (checked.badLines() > 0) {
          input.keep(checked.rejects(), checked.stored());
        }
        if (checked.stored() > 0) {
          progress("Storing " + Counts.of(checked.stored(), "row"));
          InputOptions.store(checked.rows(), target);
        }
      }
      checked.report(input.dryRun, input.rejects).forEach(this::report);
    }
  }
}
