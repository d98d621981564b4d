package io.colonnade.jobs;

import static org.apache.spark.sql.functions.col;

import io.colonnade.jobs.heartrate.LossCheck;
import io.colonnade.jobs.heartrate.RateSource;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.heartrate.Rollup;
import io.colonnade.jobs.heartrate.Scope;
import io.colonnade.jobs.heartrate.Width;
import io.colonnade.jobs.output.Result;
import io.colonnade.storage.ColonnadeException;
import java.math.BigDecimal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "rollup", description = "Count, minimum, maximum and mean by pet and bucket.")
final class RollupCommand extends Analysis {
  @Option(
      names = "--every",
      required = true,
      paramLabel = "minute|hour|day",
      description = "The width of a bucket.")
  Width width;

  @Option(
      names = "--percentiles",
      arity = "0..1",
      split = ",",
      fallbackValue = "50,90,99",
      paramLabel = "P",
      description = "Add exact percentiles, from 0 to 100. With no value: ${FALLBACK-VALUE}.")
  List<BigDecimal> percentiles = List.of();

  @Override
  Result analyse(RateSource source, Scope scope) {
    for (BigDecimal percentile : percentiles) {
      if (percentile.signum() < 0 || percentile.doubleValue() > 100 || percentile.scale() > 6) {
        throw new ColonnadeException(
            "--percentiles run from 0 to 100 with up to 6 decimals; found " + percentile);
      }
    }
    RateSource covering = source.where(scope.covering(width).filter(Readings.TIME));
    return Result.within(
        scope.aligned(width).filter(Rollup.BUCKET),
        "rollup of %s by %s in %s".formatted(source, width, scope.zone())
            + source.valid().definition(),
        Rollup.of(covering.readings(), width, percentiles),
        new LossCheck.Buckets(
            "bucket",
            Rollup.BUCKET,
            covering.rows(),
            width.bucket(col(Readings.TIME)).cast("timestamp")));
  }
}
