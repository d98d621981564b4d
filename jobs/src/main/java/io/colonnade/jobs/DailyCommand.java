package io.colonnade.jobs;

import static org.apache.spark.sql.functions.col;

import io.colonnade.jobs.heartrate.Daily;
import io.colonnade.jobs.heartrate.HeldRates;
import io.colonnade.jobs.heartrate.LossCheck;
import io.colonnade.jobs.heartrate.RateSource;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.heartrate.Scope;
import io.colonnade.jobs.heartrate.Width;
import io.colonnade.jobs.output.Result;
import io.colonnade.storage.ColonnadeException;
import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "daily", description = "Resting rate, means, range and coverage by pet and day.")
final class DailyCommand extends Analysis {
  private static final Duration DEFAULT_GAP = Duration.ofMinutes(15);

  @Option(
      names = "--gap",
      paramLabel = "DURATION",
      description = "The longest that a rate holds in the figures over time. Default: 15m.")
  Duration gap = DEFAULT_GAP;

  @Option(
      names = "--rate-zones",
      split = ",",
      paramLabel = "RATE",
      description = "Add the minutes in zones that begin at these rates, such as 60,100,140.")
  List<Integer> rateZones = List.of();

  @Override
  Result analyse(RateSource source, Scope scope) {
    if (gap.compareTo(HeldRates.LONGEST_GAP) > 0) {
      throw new ColonnadeException("--gap may be at most " + HeldRates.LONGEST_GAP.toHours() + "h");
    }
    List<Integer> bounds = rateZones.stream().distinct().sorted().toList();
    if (!bounds.isEmpty() && bounds.get(0) <= 0) {
      throw new ColonnadeException("--rate-zones must be above zero; found " + bounds.get(0));
    }
    Scope days = scope.covering(Width.DAY);
    RateSource covering = source.where(days.filter(Readings.TIME));
    Dataset<Row> overTime =
        new HeldRates(gap, bounds)
            .of(source.where(days.earlierBy(gap).filter(Readings.TIME)).readings());
    return Result.within(
        scope.aligned(Width.DAY).filter(Daily.DAY),
        "daily figures of %s in %s".formatted(source, scope.zone())
            + (gap.equals(DEFAULT_GAP) ? "" : ", with rates held for " + gap.toSeconds() + " s")
            + (bounds.isEmpty() ? "" : ", with zones from " + bounds)
            + source.valid().definition(),
        Daily.of(covering.readings()).join(overTime, new String[] {Readings.PET, Daily.DAY}),
        new LossCheck.Buckets(
            "day", Daily.DAY, covering.rows(), Width.DAY.bucket(col(Readings.TIME))));
  }
}
