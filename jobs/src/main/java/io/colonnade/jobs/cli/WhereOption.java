package io.colonnade.jobs.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The rows that a command takes from its table. */
public final class WhereOption {
  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description = "Only the rows that pass this condition, in Spark SQL.")
  @Nullable String condition;

  /** Null if every row is wanted. */
  public @Nullable String condition() {
    return condition;
  }
}
