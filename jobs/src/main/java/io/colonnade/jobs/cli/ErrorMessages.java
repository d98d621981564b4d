package io.colonnade.jobs.cli;

import io.colonnade.storage.ColonnadeException;
import java.io.PrintWriter;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns any failure into one message, with no stack trace unless COLONNADE_DEBUG is set. */
public final class ErrorMessages {
  private ErrorMessages() {}

  /** Reports arguments that could not be parsed, and gives the exit status. */
  public static int misuse(ParameterException failure, String[] args) {
    CommandLine command = failure.getCommandLine();
    List<String> near =
        failure instanceof UnmatchedArgumentException unknown
            ? unknown.getSuggestions()
            : List.of();
    String advice =
        near.isEmpty()
            ? "See " + command.getCommandSpec().qualifiedName() + " --help"
            : "Did you mean " + String.join(" or ", near.stream().limit(3).toList()) + "?";
    command.getErr().println("colonnade: " + failure.getMessage() + ". " + advice);
    return CommandLine.ExitCode.USAGE;
  }

  /** Reports a command's failure, and gives the exit status. */
  public static int report(Throwable failure, PrintWriter err) {
    if (System.getenv("COLONNADE_DEBUG") != null) {
      failure.printStackTrace(err);
    }
    err.println("colonnade: " + message(failure));
    return CommandLine.ExitCode.SOFTWARE;
  }

  /** Spark wraps a task's failure several times, with stack traces inside the messages. */
  static String message(Throwable failure) {
    List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
    for (Throwable cause : chain) {
      if (cause instanceof ColonnadeException) {
        return String.valueOf(cause.getMessage());
      }
      if (cause instanceof AnalysisException analysis) {
        String text = analysis.getSimpleMessage().strip();
        // The later lines of these messages advise DROP ... IF EXISTS, which would mislead.
        return text.matches("(?s)\\[\\w+_NOT_FOUND].*") ? text.split("\\R", 2)[0] : text;
      }
      if (cause instanceof OutOfMemoryError) {
        return "Out of memory. Give Java more, as in COLONNADE_JAVA_OPTS=-Xmx8g";
      }
    }
    Throwable root = chain.get(chain.size() - 1);
    // A message such as a bare path means nothing without the exception's name.
    String text = String.valueOf(root.getMessage());
    return (root instanceof SparkThrowable || text.matches("(?s)[^/\\s]+ .*")
            ? text
            : root.toString())
        .split("\\R\\s+at ", 2)[0].strip();
  }
}
