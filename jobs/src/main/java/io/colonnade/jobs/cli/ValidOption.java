package io.colonnade.jobs.cli;

import io.colonnade.jobs.heartrate.ValidRates;
import picocli.CommandLine.Option;

/** The option that says which rates are readings. */
public final class ValidOption {
  @Option(
      names = "--valid",
      paramLabel = "MIN-MAX",
      description = "Take only these rates for readings, such as 30-250. Zero is never one.")
  ValidRates valid = ValidRates.ANY;

  public ValidRates rates() {
    return valid;
  }
}
