package io.colonnade.jobs;

import static org.apache.spark.sql.functions.col;

import io.colonnade.jobs.cli.Converters;
import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.heartrate.Simulation;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.jobs.table.CountedRows;
import io.colonnade.storage.ColonnadeException;
import java.time.Duration;
import java.time.LocalDate;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "generate",
    description = "Store simulated readings with a daily rhythm, exercise, gaps and episodes.")
final class GenerateCommand extends Job {
  @Mixin TableOptions table;

  @Option(
      names = "--pets",
      paramLabel = "N",
      converter = Converters.Positive.class,
      description = "Default: ${DEFAULT-VALUE}.")
  int pets = 10;

  @Option(
      names = "--days",
      paramLabel = "N",
      converter = Converters.Positive.class,
      description = "Default: ${DEFAULT-VALUE}.")
  int days = 7;

  @Option(names = "--start", paramLabel = "DATE", description = "Default: ${DEFAULT-VALUE}.")
  LocalDate start = LocalDate.of(2019, 3, 4);

  @Option(
      names = "--interval",
      paramLabel = "DURATION",
      defaultValue = "10s",
      description = "The time between readings. Default: ${DEFAULT-VALUE}.")
  Duration interval;

  @Option(names = "--seed", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  long seed = 1;

  @Override
  void run(SparkSession spark) {
    if (interval.compareTo(Duration.ofDays(1)) > 0) {
      throw new ColonnadeException("--interval is at most 1d");
    }
    CatalogTable target = table.forReadings(spark);
    if (!table.namesTable()) {
      requireNoRealReadings(target, "Name the table to write with --table");
    }
    progress("Simulating " + Counts.of(pets, "pet") + " for " + Counts.of(days, "day"));
    target.createIfAbsent(Readings.CQL, "");
    long rows =
        CountedRows.write(
            new Simulation(pets, days, start, interval, seed).readings(spark), target::append);
    report("Stored " + Counts.of(rows, "simulated reading") + " in " + target);
  }

  /** Every simulation has the same first pet, so readings without it are someone's own. */
  static void requireNoRealReadings(CatalogTable table, String remedy) {
    if (table.exists()
        && table.read().where(col(Readings.PET).equalTo(Simulation.FIRST_PET)).isEmpty()
        && !table.read().isEmpty()) {
      throw new ColonnadeException(
          "%s in %s holds readings that are not simulated. %s"
              .formatted(table, table.catalog(), remedy));
    }
  }
}
