package io.colonnade.jobs;

import io.colonnade.jobs.cli.AlertOptions;
import io.colonnade.jobs.heartrate.AlertLossCheck;
import io.colonnade.jobs.heartrate.Alerts;
import io.colonnade.jobs.heartrate.RateSource;
import io.colonnade.jobs.heartrate.Scope;
import io.colonnade.jobs.output.Result;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "alerts",
    description = "Episodes of a sustained high or low rate, and sensor gaps.")
final class AlertsCommand extends Analysis {
  @Mixin AlertOptions options;

  @Override
  Result analyse(RateSource source, Scope scope) {
    Alerts alerts = options.alerts();
    return new Result(
        "alerts of %s above %s or below %s for %d s, and gaps over %d s"
                .formatted(
                    source,
                    alerts.high(),
                    alerts.low(),
                    alerts.sustained().toSeconds(),
                    alerts.gap().toSeconds())
            + source.valid().definition(),
        alerts.within(source, scope),
        new AlertLossCheck(source.where(scope.petFilter())),
        scope.filter(Alerts.STARTED));
  }
}
