package io.colonnade.jobs;

import io.colonnade.jobs.cli.SessionOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that runs in a Spark session of its own. */
abstract class Job implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin SessionOptions session;

  abstract void run(SparkSession spark) throws IOException;

  @Override
  public final Integer call() throws IOException {
    run(session.start(spec.qualifiedName()));
    return 0;
  }

  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  /** A line of the summary. */
  final void report(String line) {
    out().println(line);
    out().flush();
  }

  final void progress(String step) {
    err().println(step + "...");
  }
}
