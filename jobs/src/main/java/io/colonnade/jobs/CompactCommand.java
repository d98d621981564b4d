package io.colonnade.jobs;

import io.colonnade.connector.Maintenance;
import io.colonnade.jobs.cli.Converters;
import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.table.CatalogTable;
import java.time.Duration;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "compact", description = "Merge the files of a store's table.")
final class CompactCommand extends Job {
  @Mixin TableOptions table;

  @Option(
      names = "--keep",
      paramLabel = "DURATION",
      description =
          "Then free the versions replaced longer ago than this, such as 1h or 0s, although a"
              + " query that still reads one fails. Otherwise they are kept for 7 days.",
      converter = Converters.DurationOrZero.class)
  @Nullable Duration keep;

  @Override
  void run(SparkSession spark) {
    CatalogTable target = table.toRead(spark);
    progress("Compacting " + target);
    long rows = Maintenance.compact(spark, target.sqlName());
    report(
        rows == 0
            ? "Nothing to merge in " + target
            : "Compacted " + Counts.of(rows, "row") + " of " + target);
    if (keep != null) {
      Maintenance.cleanUp(spark, target.sqlName(), keep);
    }
  }
}
