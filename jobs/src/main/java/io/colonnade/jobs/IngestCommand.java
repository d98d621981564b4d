package io.colonnade.jobs;

import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.heartrate.PetIds;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.ingest.IngestReport;
import io.colonnade.jobs.ingest.IngestSettings;
import io.colonnade.jobs.ingest.ParsedInput;
import io.colonnade.jobs.ingest.formats.ColumnChoice;
import io.colonnade.jobs.ingest.formats.Measure;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "ingest",
    description = "Store readings from CSV, JSON Lines, Parquet, Excel or a tracker's export.")
final class IngestCommand extends Job {
  @Mixin TableOptions table;

  @Mixin InputOptions input;

  @Option(names = "--pet-column", paramLabel = "NAME", description = "The column of pet ids.")
  @Nullable String petColumn;

  @Option(names = "--time-column", paramLabel = "NAME", description = "The column of times.")
  @Nullable String timeColumn;

  @Option(names = "--rate-column", paramLabel = "NAME", description = "The column of rates.")
  @Nullable String rateColumn;

  @Option(
      names = "--zone-column",
      paramLabel = "NAME",
      description = "The column of each time's zone or offset.")
  @Nullable String zoneColumn;

  @Option(
      names = "--rate-type",
      paramLabel = "TYPE",
      description = "What a file of several measures calls a heart rate; repeatable.")
  List<String> rateTypes = List.of();

  @Option(names = "--pet", paramLabel = "ID", description = "The pet of files that name none.")
  @Nullable String pet;

  @Override
  void run(SparkSession spark) {
    CatalogTable target = table.forReadings(spark);
    input.requireRejectsOutside(target);
    progress("Reading");
    try (ParsedInput parsed = ParsedInput.read(spark, input.files, settings(target))) {
      Optional<Dataset<Row>> ids = parsed.originalIds();
      CatalogTable pets = target.sibling(PetIds.TABLE);
      if (ids.isPresent()) {
        if (pets.equals(target)) {
          throw new ColonnadeException(pets + " keeps the pets' ids. Pass another --table");
        }
        pets.requireShape(List.of(Readings.PET), PetIds.ORIGINAL_ID);
      }
      if (input.dryRun) {
        parsed.countDuplicates();
      } else {
        if (parsed.summary().rejected() > 0) {
          input.keep(parsed.rejects(), parsed.summary().stored());
        }
        progress("Storing " + Counts.of(parsed.summary().stored(), "reading"));
        // The ids are written first, so that a failure leaves no reading without its pet's id.
        if (ids.isPresent()) {
          pets.createIfAbsent(PetIds.CQL, "");
          pets.append(ids.get());
        }
        target.createIfAbsent(Readings.CQL, "");
        InputOptions.store(parsed.readings(), target);
      }
      IngestReport.lines(parsed, session.zone(), input.dryRun, target.toString(), input.rejects)
          .forEach(this::report);
    }
  }

  private IngestSettings settings(CatalogTable target) {
    List<Measure> measures = new ArrayList<>();
    boolean keepFractions = false;
    StructType schema = target.exists() ? target.read().schema() : new StructType();
    for (StructField column : schema.fields()) {
      if (column.name().equals(Readings.RATE)) {
        keepFractions = Measure.keepsFractions(column.dataType());
      } else if (!Readings.KEY.contains(column.name()) && Measure.canFill(column.dataType())) {
        measures.add(new Measure(column.name(), column.dataType()));
      }
    }
    return new IngestSettings(
        new ColumnChoice(
            petColumn,
            timeColumn,
            rateColumn,
            zoneColumn,
            pet == null ? null : pet.strip(),
            rateTypes,
            measures),
        input.timeFormat,
        session.zone(),
        input.repeatedHour,
        input.encoding == null || input.encoding.equals(StandardCharsets.UTF_8)
            ? null
            : input.encoding.name(),
        keepFractions,
        input.rejects != null);
  }
}
