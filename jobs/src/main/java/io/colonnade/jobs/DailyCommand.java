package io.colonnade.jobs;

import io.colonnade.jobs.heartrate.Daily;
import io.colonnade.jobs.heartrate.LossCheck;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.heartrate.Scope;
import io.colonnade.jobs.heartrate.Width;
import io.colonnade.jobs.output.Result;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import picocli.CommandLine.Command;

@Command(name = "daily", description = "Resting rate, range and coverage by pet and day.")
final class DailyCommand extends Analysis {
  @Override
  Result analyse(Dataset<Row> readings, Scope scope, String source) {
    return Result.within(
        scope.aligned(Width.DAY).filter(Daily.DAY),
        "daily figures of %s in %s".formatted(source, scope.zone()),
        Daily.of(readings.where(scope.covering(Width.DAY).filter(Readings.TIME))),
        new LossCheck.Buckets("day", Daily.DAY));
  }
}
