package io.colonnade.jobs;

import io.colonnade.jobs.cli.BackendOptions;
import io.colonnade.jobs.cli.RerunOptions;
import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.jobs.heartrate.Simulation;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.table.CatalogTable;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Simulate pets, then ingest, query, roll up and export them.")
final class DemoCommand extends Job {
  private static final Simulation PETS =
      new Simulation(5, 3, LocalDate.of(2019, 3, 4), Duration.ofSeconds(10), 1);
  private static final String SLICE =
      "SELECT * FROM pets.heartrate_v2 WHERE pet_chip_id = '"
          + Simulation.FIRST_PET
          + "' AND time >= '2019-03-04 07:01:00' AND time <= '2019-03-04 07:02:00'";

  @Mixin BackendOptions backend;
  @Mixin RerunOptions rerun;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where the files go, and by default the store. Default: ${DEFAULT-VALUE}.")
  String directory = "data/demo";

  @Override
  void run(SparkSession spark) throws IOException {
    StoreFolders.requireOutside(spark, "--dir", directory);
    if (backend.isGiven()) {
      GenerateCommand.requireNoRealReadings(
          new CatalogTable(backend.toWrite(spark), TableOptions.DEFAULT), "Run the demo elsewhere");
    }
    String csv = directory + "/simulated-readings";
    progress(
        "Simulating " + Counts.of(PETS.pets(), "pet") + " for " + Counts.of(PETS.days(), "day"));
    PETS.readings(spark).write().mode("overwrite").option("header", true).csv(csv);
    step("ingest", csv);
    step("sql", SLICE, "EXPLAIN " + SLICE);
    step("rollup", "--every", "hour", "--into", "pets.hourly");
    step("sql", "SELECT * FROM pets.hourly ORDER BY pet_chip_id, bucket LIMIT 5");
    step("export", "--out", directory + "/parquet");
  }

  /** Shows a command as it would be typed, and runs it. */
  private void step(String command, String... arguments) throws IOException {
    List<String> line = new ArrayList<>(List.of(command));
    line.addAll(backend.isGiven() ? backend.arguments() : List.of("--store", directory + "/store"));
    line.addAll(List.of(arguments));
    report(
        "\n$ colonnade " + line.stream().map(DemoCommand::quoted).collect(Collectors.joining(" ")));
    line.addAll(session.arguments());
    if (command.equals("rollup") || command.equals("export")) {
      line.addAll(rerun.arguments());
    }
    Colonnade.commandLine(out(), err())
        .parseArgs(line.toArray(String[]::new))
        .subcommand()
        .commandSpec()
        .commandLine()
        .<Job>getCommand()
        .call();
  }

  private static String quoted(String argument) {
    return argument.matches("[\\w./:-]+")
        ? argument
        : '"' + argument.replaceAll("[\"$`\\\\]", "\\\\$0") + '"';
  }
}
