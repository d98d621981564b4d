package io.colonnade.jobs;

import io.colonnade.jobs.cli.RollupOptions;
import io.colonnade.jobs.heartrate.LossCheck;
import io.colonnade.jobs.heartrate.RateSource;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.heartrate.Rollup;
import io.colonnade.jobs.heartrate.Scope;
import io.colonnade.jobs.output.Result;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "rollup", description = "Count, range and means by pet and bucket of time.")
final class RollupCommand extends Analysis {
  @Mixin RollupOptions options;

  @Override
  Result analyse(RateSource source, Scope scope) {
    Rollup rollup = options.rollup();
    RateSource covering = source.where(scope.covering(rollup.width()).filter(Readings.TIME));
    return new Result(
        "rollup of %s by %s in %s".formatted(source, rollup.width(), scope.zone())
            + rollup.held().definition()
            + (rollup.fill() == null ? "" : ", with fill " + rollup.fill())
            + source.valid().definition(),
        rollup.within(source, scope),
        new LossCheck.Buckets("bucket", Rollup.BUCKET, () -> rollup.of(covering.rows())),
        rollup.filter(scope));
  }
}
