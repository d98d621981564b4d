package io.colonnade.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line. */
@Command(
    name = "benchmarks/run",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Times Colonnade beside its peers and prints Markdown tables.")
public final class Benchmarks implements Runnable {
  /** In the order of a full run: those that need a server come last. */
  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  enum Suite {
    DECODE("Decoding one file on one thread", DecodeSuite::run),
    FILES("Queries on files", FilesSuite::run),
    NATIVE("Queries beside Comet and DuckDB", NativeSuite::run),
    UNTUNED("Queries on files of other schemas", FilesSuite::untuned),
    MERGE("Many files", MergeSuite::run),
    WRITE("Writing files", StoreSuite::run),
    SCALE("Scale", ScaleSuite::run),
    RING("Backups of a ring", RingSuite::run),
    CHANGES("Changes and differences", ChangesSuite::run),
    JOBS("Commands in a running Spark", JobSuites::files),
    COMMANDS("Commands through bin/colonnade", CommandSuite::files),
    EXPORT("Export beside a cluster", JobSuites::export),
    INTERFACES("Each feature through DataFrames and SQL", InterfaceSuite::run),
    PYSPARK("From Python", PySparkSuite::run),
    HOST("Commands on a cluster through bin/colonnade", CommandSuite::cluster),
    CLUSTER("Queries on a cluster", QuerySuites::cluster),
    JOIN("Lookup joins", JoinSuite::run),
    LOAD("Writing to a cluster", LoadSuite::run);

    private final String title;
    private final Consumer<Bench> body;

    Suite(String title, Consumer<Bench> body) {
      this.title = title;
      this.body = body;
    }
  }

  @Parameters(paramLabel = "SUITE", description = "Any of ${COMPLETION-CANDIDATES}.")
  List<Suite> suites = List.of(Suite.values());

  @Option(names = "--data", paramLabel = "DIR", description = "Where input files are kept.")
  Path data = Path.of("data", "benchmarks");

  @Option(names = "--only", paramLabel = "REGEX", description = "Only rows whose name matches.")
  Pattern only = Pattern.compile(".*");

  @Option(names = "--runs", paramLabel = "N", description = "Timed runs of short work.")
  int runs = 5;

  @Option(names = "--shrink", paramLabel = "N", description = "Use one partition in N.")
  int shrink = 1;

  @Option(names = "--no-peers", description = "Skip the peers and the checks of answers.")
  boolean noPeers;

  @Option(names = "--explain", description = "Print the plan of each of our queries.")
  boolean explain;

  @Spec @Nullable CommandSpec command;

  private Benchmarks() {}

  static Benchmarks parse(String... arguments) {
    CommandLine line = commandLine();
    line.parseArgs(arguments);
    return line.getCommand();
  }

  /** The arguments as they were given, for a child JVM. */
  List<String> arguments() {
    return Objects.requireNonNull(command).commandLine().getParseResult().originalArgs();
  }

  private static CommandLine commandLine() {
    return new CommandLine(new Benchmarks()).setCaseInsensitiveEnumValuesAllowed(true);
  }

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  @Override
  public void run() {
    try (Bench bench = new Bench(this)) {
      for (Suite suite : suites) {
        Report.heading(suite.title);
        suite.body.accept(bench);
      }
    }
  }
}
