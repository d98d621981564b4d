package io.colonnade.jobs;

import io.colonnade.jobs.heartrate.AlertLossCheck;
import io.colonnade.jobs.heartrate.Alerts;
import io.colonnade.jobs.heartrate.RateSource;
import io.colonnade.jobs.heartrate.Scope;
import io.colonnade.jobs.output.Result;
import io.colonnade.storage.ColonnadeException;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "alerts",
    description = "Episodes of a sustained high or low rate, and sensor gaps.")
final class AlertsCommand extends Analysis {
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

  @Override
  Result analyse(RateSource source, Scope scope) {
    if (high.relative() == low.relative() && high.value() < low.value()) {
      throw new ColonnadeException("--high %s is below --low %s".formatted(high, low));
    }
    // The whole history is read, so that a range cuts no episode and moves no baseline.
    RateSource pets = source.where(scope.petFilter());
    return Result.within(
        scope.filter(Alerts.STARTED),
        "alerts of %s above %s or below %s for %d s, and gaps over %d s"
                .formatted(source, high, low, sustained.toSeconds(), gap.toSeconds())
            + source.valid().definition(),
        new Alerts(high, low, sustained, gap).in(pets.readings()),
        new AlertLossCheck(pets));
  }
}
