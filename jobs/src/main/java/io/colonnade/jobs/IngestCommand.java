package io.colonnade.jobs;

import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.jobs.heartrate.PetIds;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.ingest.IngestSettings;
import io.colonnade.jobs.ingest.ParsedInput;
import io.colonnade.jobs.ingest.formats.ColumnChoice;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ingest", description = "Store readings from CSV, JSON Lines or Parquet files.")
final class IngestCommand extends Job {
  @Mixin TableOptions table;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Files, folders or globs. Text may be compressed.")
  List<String> files;

  @Option(names = "--pet-column", paramLabel = "NAME", description = "The column of pet ids.")
  @Nullable String petColumn;

  @Option(names = "--time-column", paramLabel = "NAME", description = "The column of times.")
  @Nullable String timeColumn;

  @Option(names = "--rate-column", paramLabel = "NAME", description = "The column of rates.")
  @Nullable String rateColumn;

  @Option(names = "--pet", paramLabel = "ID", description = "The pet of files that name none.")
  @Nullable String pet;

  @Option(
      names = "--time-format",
      paramLabel = "FORMAT",
      description =
          "mdy, dmy, epoch-seconds, epoch-millis, or a pattern such as 'M/d/yyyy h:mm:ss a'.")
  @Nullable String timeFormat;

  @Option(
      names = "--repeated-hour",
      paramLabel = "earlier|later",
      description = "How to read a local time that came twice. Default: by the order of the lines.")
  IngestSettings.@Nullable Pass repeatedHour;

  @Option(
      names = "--rejects",
      paramLabel = "DIR",
      description = "Keep bad lines here with their reasons, instead of stopping.")
  @Nullable String rejects;

  @Override
  void run(SparkSession spark) {
    CatalogTable target = table.forReadings(spark);
    if (rejects != null) {
      StoreFolders.requireOutside(spark, "--rejects", rejects);
      if (target.catalog().kind() == Catalog.Kind.STORE) {
        String keyspace = target.catalog().location() + "/" + target.name().keyspace();
        StoreFolders.requireOutside(spark, "--rejects", rejects, keyspace);
      }
    }
    IngestSettings settings =
        new IngestSettings(
            new ColumnChoice(petColumn, timeColumn, rateColumn, pet == null ? null : pet.strip()),
            timeFormat,
            session.zone(),
            repeatedHour,
            rejects != null);
    progress("Reading");
    try (ParsedInput input = ParsedInput.read(spark, files, settings)) {
      ParsedInput.Summary found = input.summary();
      if (rejects != null && found.rejected() > 0) {
        input.rejects().write().mode("append").json(rejects);
        if (found.stored() == 0) {
          throw new ColonnadeException("No line could be stored. The reasons are in " + rejects);
        }
      }
      progress("Storing " + Counts.of(found.stored(), "reading"));
      Optional<Dataset<Row>> ids = input.originalIds();
      CatalogTable pets = target.sibling(PetIds.TABLE);
      if (ids.isPresent()) {
        if (pets.equals(target)) {
          throw new ColonnadeException(pets + " keeps the pets' ids. Pass another --table");
        }
        // The ids are written first, so that a failure leaves no reading without its pet's id.
        pets.requireShape(List.of(Readings.PET), PetIds.ORIGINAL_ID);
        pets.createIfAbsent(PetIds.CQL, "");
        pets.append(ids.get());
      }
      target.createIfAbsent(Readings.CQL, "");
      target.append(input.readings());
      input.columns().forEach(columns -> report("Took " + columns));
      summarise(input.summary(), target);
      input
          .similarIds()
          .ifPresent(similar -> report("  similar ids such as " + similar + " are different pets"));
    }
  }

  private void summarise(ParsedInput.Summary summary, CatalogTable target) {
    report(
        String.format(
            Locale.ROOT,
            "Read %s, stored %,d in %s, skipped %,d",
            Counts.of(summary.read(), "row"),
            summary.stored(),
            target,
            summary.skipped()));
    detail(summary.emptyRates(), "empty rate", "skipped");
    detail(summary.duplicates(), "duplicate reading", "skipped; the last in the input is kept");
    detail(summary.rejected(), "bad line", "skipped and kept in " + rejects);
    detail(summary.roundedRates(), "rate", "rounded to whole beats");
    detail(summary.truncatedTimes(), "time", "truncated to milliseconds");
    detail(summary.repeatedTimes(), "time", "in a repeated hour placed by the order of the lines");
  }

  private void detail(long number, String noun, String fate) {
    if (number > 0) {
      report("  " + Counts.of(number, noun) + " " + fate);
    }
  }
}
