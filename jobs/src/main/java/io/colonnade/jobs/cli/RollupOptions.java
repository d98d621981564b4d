package io.colonnade.jobs.cli;

import io.colonnade.jobs.heartrate.Rollup;
import io.colonnade.jobs.heartrate.Width;
import io.colonnade.storage.ColonnadeException;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that define a rollup. */
public final class RollupOptions {
  @Option(
      names = "--every",
      required = true,
      paramLabel = "WIDTH",
      description = "The width of a bucket, such as 30s, 5m, hour, 6h, day, week or month.")
  Width width;

  @Option(
      names = "--fill",
      paramLabel = "null|last|linear",
      description =
          "Add the empty buckets between a pet's readings, marked as filled: with no rates, with"
              + " the last bucket's, or with interpolated ones.")
  Rollup.@Nullable Fill fill;

  @Option(
      names = "--percentiles",
      arity = "0..1",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      fallbackValue = "50,90,99",
      paramLabel = "P",
      description = "Add exact percentiles, from 0 to 100. With no value: ${FALLBACK-VALUE}.")
  List<BigDecimal> percentiles = List.of();

  @Mixin HeldOptions held;

  public Rollup rollup() {
    for (BigDecimal percentile : percentiles) {
      if (percentile.signum() < 0 || percentile.doubleValue() > 100 || percentile.scale() > 6) {
        throw new ColonnadeException(
            "--percentiles run from 0 to 100 with up to 6 decimals; found " + percentile);
      }
    }
    List<BigDecimal> distinct =
        percentiles.stream().map(BigDecimal::stripTrailingZeros).distinct().toList();
    return new Rollup(width, held.heldRates(), distinct, fill);
  }
}
