package io.colonnade.jobs;

import io.colonnade.jobs.cli.HeldOptions;
import io.colonnade.jobs.heartrate.Daily;
import io.colonnade.jobs.heartrate.LossCheck;
import io.colonnade.jobs.heartrate.RateSource;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.heartrate.Scope;
import io.colonnade.jobs.heartrate.Width;
import io.colonnade.jobs.output.Result;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "daily", description = "Resting rate, means, range and coverage by pet and day.")
final class DailyCommand extends Analysis {
  @Mixin HeldOptions options;

  @Override
  Result analyse(RateSource source, Scope scope) {
    Daily daily = new Daily(options.heldRates());
    RateSource covering = source.where(scope.covering(Width.DAY).filter(Readings.TIME));
    return new Result(
        "daily figures of %s in %s".formatted(source, scope.zone())
            + daily.held().definition()
            + source.valid().definition(),
        daily.within(source, scope),
        new LossCheck.Buckets("day", Daily.DAY, () -> daily.of(covering.rows())),
        Daily.filter(scope));
  }
}
