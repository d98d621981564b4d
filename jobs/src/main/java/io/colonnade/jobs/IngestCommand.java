package io.colonnade.jobs;

import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.jobs.heartrate.PetIds;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.ingest.IngestReport;
import io.colonnade.jobs.ingest.IngestSettings;
import io.colonnade.jobs.ingest.ParsedInput;
import io.colonnade.jobs.ingest.formats.ColumnChoice;
import io.colonnade.jobs.ingest.formats.Measure;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ingest",
    description = "Store readings from CSV, JSON Lines, Parquet, Excel or a tracker's export.")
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

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "That of text files, such as UTF-16 or windows-1252. Default: UTF-8.")
  Charset encoding = StandardCharsets.UTF_8;

  @Option(names = "--dry-run", description = "Print the summary, and write nothing.")
  boolean dryRun;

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
    progress("Reading");
    try (ParsedInput input = ParsedInput.read(spark, files, settings(target))) {
      Optional<Dataset<Row>> ids = input.originalIds();
      CatalogTable pets = target.sibling(PetIds.TABLE);
      if (ids.isPresent()) {
        if (pets.equals(target)) {
          throw new ColonnadeException(pets + " keeps the pets' ids. Pass another --table");
        }
        pets.requireShape(List.of(Readings.PET), PetIds.ORIGINAL_ID);
      }
      if (dryRun) {
        input.countDuplicates();
      } else {
        keepRejects(input);
        progress("Storing " + Counts.of(input.summary().stored(), "reading"));
        // The ids are written first, so that a failure leaves no reading without its pet's id.
        if (ids.isPresent()) {
          pets.createIfAbsent(PetIds.CQL, "");
          pets.append(ids.get());
        }
        store(input.readings(), target);
      }
      IngestReport.lines(input, session.zone(), dryRun, target.toString(), rejects)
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
        timeFormat,
        session.zone(),
        repeatedHour,
        encoding.equals(StandardCharsets.UTF_8) ? null : encoding.name(),
        keepFractions,
        rejects != null);
  }

  private void keepRejects(ParsedInput input) {
    ParsedInput.Summary found = input.summary();
    if (rejects != null && found.rejected() > 0) {
      input.rejects().write().mode("append").json(rejects);
      if (found.stored() == 0) {
        throw new ColonnadeException("No line could be stored. The reasons are in " + rejects);
      }
    }
  }

  private static void store(Dataset<Row> readings, CatalogTable target) {
    target.createIfAbsent(Readings.CQL, "");
    try {
      // An empty cell must not delete what an earlier file stored.
      readings.writeTo(target.sqlName()).option("ignoreNulls", "true").append();
    } catch (NoSuchTableException dropped) {
      throw new ColonnadeException(dropped.getSimpleMessage(), dropped);
    }
  }
}
