package io.colonnade.jobs.cli;

import io.colonnade.jobs.heartrate.Alerts;
import io.colonnade.storage.ColonnadeException;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The options that define alerts. */
public final class AlertOptions {
  @Option(
      names = "--high",
      paramLabel = "LIMIT",
      defaultValue = "160",
      description =
          "Beats a minute, or a multiple of the pet's median such as 1.8x."
              + " Default: ${DEFAULT-VALUE}.")
  Alerts.Limit high;

  @Option(
      names = "--low",
      paramLabel = "LIMIT",
      defaultValue = "40",
      description = "Likewise, such as 0.6x. Default: ${DEFAULT-VALUE}.")
  Alerts.Limit low;

  @Option(
      names = "--sustained",
      paramLabel = "DURATION",
      defaultValue = "5m",
      description = "The shortest episode. Default: ${DEFAULT-VALUE}.")
  Duration sustained;

  @Option(
      names = "--gap",
      paramLabel = "DURATION",
      defaultValue = "15m",
      description = "A longer silence is a sensor gap. Default: ${DEFAULT-VALUE}.")
  Duration gap;

  public Alerts alerts() {
    if (high.relative() == low.relative() && high.value() < low.value()) {
      throw new ColonnadeException("--high %s is below --low %s".formatted(high, low));
    }
    return new Alerts(high, low, sustained, gap);
  }
}
