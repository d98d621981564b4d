package io.colonnade.jobs;

import io.colonnade.connector.Maintenance;
import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.table.CatalogTable;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "sstables", description = "Write files for sstableloader or nodetool import.")
final class SSTablesCommand extends Job {
  @Mixin TableOptions table;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The files go to DIR/keyspace/table.")
  String out;

  @Option(
      names = "--format",
      paramLabel = "nb|me",
      description = "nb for Cassandra 4 and 5 (the default), me for 3.11 and ScyllaDB.")
  String format = "nb";

  @Override
  void run(SparkSession spark) {
    CatalogTable source = announce(table.toRead(spark));
    String folder = "%s/%s/%s".formatted(out, source.name().keyspace(), source.name().table());
    StoreFolders.requireOutside(spark, "--out", folder);
    progress("Writing the SSTables of " + source);
    long rows = Maintenance.sstables(spark, source.sqlName(), out, format);
    report("Wrote " + Counts.of(rows, "row") + " to " + folder);
  }
}
