package io.colonnade.jobs;

import io.colonnade.connector.Maintenance;
import io.colonnade.connector.TableCopy;
import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.cli.TargetOptions;
import io.colonnade.jobs.cli.WhereOption;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "copy", description = "Copy a table between back ends, with write times and TTLs.")
final class CopyCommand extends Job {
  @Mixin TableOptions table;
  @Mixin TargetOptions target;
  @Mixin WhereOption where;

  @Option(
      names = "--as-new",
      description = "Write at the present time, so that no deletion or newer value hides the rows.")
  boolean asNew;

  @Override
  void run(SparkSession spark) {
    if (!target.isGiven()) {
      throw new ColonnadeException("Say where to copy to: --to-store, --to-host or --into");
    }
    CatalogTable from = announce(table.toRead(spark));
    CatalogTable to = target.table(from);
    TableCopy copy =
        Maintenance.prepareCopy(spark, from.sqlName(), to.sqlName()).notes(err()::println);
    String condition = where.condition();
    if (condition != null) {
      copy.where(condition);
    }
    if (asNew) {
      copy.asNew();
    }
    progress("Copying " + from);
    TableCopy.Result result = copy.run();
    report("Copied " + Counts.of(result.rows(), "row") + " to " + to + " in " + to.catalog());
    if (result.rows() == 0 && condition != null) {
      report("  no row of the source passes --where");
    }
    reportHidden(result.hiddenByDeletions(), "deletions");
    reportHidden(result.hiddenByNewerCells(), "newer cells");
    if (result.hidden() > 0) {
      report(
          asNew
              ? "  the target has later write times than this machine's clock, or changed meanwhile"
              : "  --as-new would write them at the present time");
    }
  }

  private void reportHidden(long rows, String cause) {
    if (rows > 0) {
      report(
          "  %s %s hidden by %s in the target"
              .formatted(Counts.of(rows, "row"), rows == 1 ? "stays" : "stay", cause));
    }
  }
}
