package io.colonnade.jobs;

import io.colonnade.connector.Inspection;
import io.colonnade.jobs.cli.SessionOptions;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.jobs.table.TableName;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that runs in a Spark session of its own. */
abstract class Job implements Callable<Integer> {
  private static final String PROGRESS_BAR = "spark.ui.showConsoleProgress";

  @Spec CommandSpec spec;
  @Mixin SessionOptions session;

  private final Set<String> sources = new HashSet<>();
  private final List<String> coverage = new ArrayList<>();
  private boolean hasSummary;
  private @Nullable Progress progress;

  abstract void run(SparkSession spark) throws IOException;

  @Override
  public final Integer call() throws IOException {
    SparkSession spark = session.start(spec.qualifiedName());
    try (Progress steps = new Progress(spark, err())) {
      progress = steps;
      // On a terminal Spark draws its own bar.
      if (!spark.sparkContext().getConf().getBoolean(PROGRESS_BAR, false)) {
        steps.reportAfter(Progress.FIRST_REPORT);
      }
      run(spark);
    }
    // Without a summary, standard output holds rows that another program may be reading.
    coverage.forEach(hasSummary ? this::report : err()::println);
    return status();
  }

  /** The exit status of a run that did not fail. */
  int status() {
    return 0;
  }

  /** If a table is in a backup, says now which one, and in the summary how complete it is. */
  final CatalogTable announce(CatalogTable table) {
    if (table.catalog().kind() == Catalog.Kind.SNAPSHOT) {
      Inspection backup = table.catalog().inspect();
      TableName name = table.name();
      String source = backup.source(name.keyspace(), name.table());
      if (sources.add(source)) {
        progress("Reading " + source);
      }
      coverage.add(
          "Ring coverage of %s: %s"
              .formatted(name, backup.coverage(name.keyspace(), name.table())));
    }
    return table;
  }

  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  /** Prints a line of the summary. */
  final void report(String line) {
    hasSummary = true;
    Objects.requireNonNull(progress).endStep();
    out().println(line);
    out().flush();
  }

  final void progress(String step) {
    Objects.requireNonNull(progress).step(step);
  }
}
