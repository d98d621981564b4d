package io.colonnade.jobs.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.jobs.cli.ErrorMessages;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.exec.ExecTerminalProvider;
import org.jline.terminal.spi.SystemStream;
import org.jspecify.annotations.Nullable;

/** Reads statements from a terminal until the user leaves. One that fails ends nothing. */
public final class SqlShell {
  private static final String HELP =
      """
      End a statement with a semicolon. Tab completes names, and Up and Ctrl-R recall statements.
      Ctrl-C cancels a statement, and exit or Ctrl-D leaves. Try SHOW TABLES;""";

  private final SparkSession spark;
  private final Consumer<String> runner;
  private final PrintWriter err;
  private volatile boolean cancelled;

  public SqlShell(SparkSession spark, Consumer<String> runner, PrintWriter err) {
    this.spark = spark;
    this.runner = runner;
    this.err = err;
  }

  /** The terminal that standard input comes from, or null for a pipe or a file. */
  public static @Nullable Terminal systemTerminal() throws IOException {
    ExecTerminalProvider stty = new ExecTerminalProvider();
    SystemStream echo =
        stty.isSystemStream(SystemStream.Output) ? SystemStream.Output : SystemStream.Error;
    if (!stty.isSystemStream(SystemStream.Input) || !stty.isSystemStream(echo)) {
      return null;
    }
    String type = System.getenv().getOrDefault("TERM", Terminal.TYPE_DUMB);
    return stty.sysTerminal(
        "colonnade",
        type,
        /* ansiPassThrough= */ false,
        UTF_8,
        UTF_8,
        UTF_8,
        /* nativeSignals= */ true,
        Terminal.SignalHandler.SIG_DFL,
        /* paused= */ false,
        echo);
  }

  public void run(Terminal terminal, Map<String, String> environment) {
    SqlCompleter completer = new SqlCompleter(spark);
    LineReader reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(new SqlLineParser())
            .completer(completer)
            .history(new SecretFreeHistory(spark.conf().get("spark.redaction.regex", "")))
            .variable(LineReader.HISTORY_FILE, historyFile(environment))
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.COMPLETE_MATCHER_TYPO, false)
            .build();
    terminal.handle(Terminal.Signal.INT, signal -> cancel());
    err.println(HELP);
    while (true) {
      try {
        String entry = reader.readLine("colonnade> ");
        String word = SqlLineParser.shellWord(entry);
        if (SqlLineParser.EXIT.contains(word)) {
          return;
        } else if (word.equals(SqlLineParser.HELP)) {
          err.println(HELP);
        } else {
          completer.forget();
          runAll(entry);
        }
      } catch (UserInterruptException e) {
        // Ctrl-C at the prompt only drops what was typed.
      } catch (EndOfFileException e) {
        return;
      }
    }
  }

  /** An interrupt would close files that other statements share, so only Spark's jobs are ended. */
  private void cancel() {
    cancelled = true;
    spark.sparkContext().cancelAllJobs();
  }

  /** The statements that were pasted after a failed one may depend on it, and are not run. */
  private void runAll(String entry) {
    cancelled = false;
    try {
      for (SqlScript.Statement statement : SqlScript.of(entry).statements()) {
        if (!cancelled) {
          runner.accept(statement.text());
        }
      }
    } catch (Exception e) {
      if (cancelled) {
        err.println("Cancelled");
      } else {
        ErrorMessages.report(e, err);
      }
    }
  }

  /** A new file is its owner's alone, since statements hold data. */
  private @Nullable Path historyFile(Map<String, String> environment) {
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    String name = environment.getOrDefault("COLONNADE_HISTORY", home + "/.colonnade_history");
    if (name.isEmpty()) {
      return null;
    }
    Path file = Path.of(name).toAbsolutePath();
    try {
      return Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } catch (FileAlreadyExistsException e) {
      return file;
    } catch (IOException e) {
      err.println("No history is kept, since " + file + " cannot be created");
      return null;
    }
  }
}
