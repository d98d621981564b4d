package io.colonnade.jobs;

import io.colonnade.jobs.cli.Converters;
import io.colonnade.jobs.cli.ErrorMessages;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.ResourceBundle;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code bin/colonnade} and of {@code spark-submit}. */
@Command(
    name = "colonnade",
    description = "Batch jobs on wide-column tables in a store, a snapshot or a cluster.",
    mixinStandardHelpOptions = true,
    versionProvider = Colonnade.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    subcommands = {
      DemoCommand.class,
      GenerateCommand.class,
      IngestCommand.class,
      LoadCommand.class,
      InspectCommand.class,
      SqlCommand.class,
      RollupCommand.class,
      DailyCommand.class,
      AlertsCommand.class,
      ReportCommand.class,
      ExportCommand.class,
      CopyCommand.class,
      DiffCommand.class,
      CompactCommand.class,
      SSTablesCommand.class
    })
public final class Colonnade {
  private Colonnade() {}

  public static void main(String[] args) {
    int status =
        run(
            new PrintWriter(System.out, false, StandardCharsets.UTF_8),
            new PrintWriter(System.err, true, StandardCharsets.UTF_8),
            args);
    if (SparkSession.getDefaultSession().isDefined()) {
      SparkSession.getDefaultSession().get().stop();
    }
    // On success the JVM is left to end by itself: YARN takes any exit for a failure.
    if (status != 0) {
      System.exit(status);
    }
  }

  /** Runs one command, in the JVM's Spark if there is one, and gives its exit status. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    // A leading space keeps a query that starts with a -- comment from being parsed as an option.
    String[] words =
        Arrays.stream(args)
            .map(arg -> arg.matches("(?s)--[^=\\n]*\\n.*") ? " " + arg : arg)
            .toArray(String[]::new);
    try {
      return commandLine(out, err).execute(words.length == 0 ? new String[] {"--help"} : words);
    } catch (OutOfMemoryError e) {
      return ErrorMessages.report(e, err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  static CommandLine commandLine(PrintWriter out, PrintWriter err) {
    return Converters.register(new CommandLine(new Colonnade()))
        .setResourceBundle(ResourceBundle.getBundle("io.colonnade.jobs.examples"))
        .setOut(out)
        .setErr(err)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(ErrorMessages::misuse)
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> ErrorMessages.report(failure, err));
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"colonnade " + Colonnade.class.getPackage().getImplementationVersion()};
    }
  }
}
