package io.colonnade.jobs;

import io.colonnade.connector.Maintenance;
import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.cli.TargetOptions;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "copy", description = "Copy a table between back ends, with write times and TTLs.")
final class CopyCommand extends Job {
  @Mixin TableOptions table;
  @Mixin TargetOptions target;

  @Override
  void run(SparkSession spark) {
    if (!target.isGiven()) {
      throw new ColonnadeException("Say where to copy to: --to-store, --to-host or --into");
    }
    CatalogTable from = announce(table.toRead(spark));
    CatalogTable to = target.table(from);
    progress("Copying " + from);
    long rows = Maintenance.copy(spark, from.sqlName(), to.sqlName(), err()::println);
    report("Copied " + Counts.of(rows, "row") + " to " + to + " in " + to.catalog());
  }
}
