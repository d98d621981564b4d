package io.colonnade.jobs;

import io.colonnade.connector.Inspection;
import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.output.PrintFormat;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import java.io.PrintWriter;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "inspect",
    description = "List the backups at --snapshot, or describe one (--tag) or its table (--table).")
final class InspectCommand extends Job {
  @Mixin TableOptions table;

  @Option(
      names = "--format",
      paramLabel = "table|csv|raw-csv",
      description = "A table of the first rows (the default), or every row as CSV.")
  PrintFormat format = PrintFormat.TABLE;

  @Override
  void run(SparkSession spark) {
    Catalog catalog = table.backend().toInspect(spark);
    if (table.namesTable()) {
      describeTable(table.toRead(spark));
      return;
    }
    if (!table.backend().namesBackup()) {
      Dataset<Row> backups = catalog.inspect().backups();
      if (!backups.isEmpty()) {
        format.print(backups, out(), err());
        err().println("Add --tag with one of these names to see its tables");
        return;
      }
    }
    describeBackup(table.backend().toRead(spark).inspect());
  }

  private void describeBackup(Inspection backup) {
    Dataset<Row> tables = backup.tables();
    // Tables that were saved together come from the same nodes, so this is normally one line.
    List<Row> readable = tables.where("bytes IS NOT NULL").collectAsList();
    readable.stream()
        .map(row -> backup.source(row.getString(0), row.getString(1)))
        .distinct()
        .forEach(source -> heading().println("This is " + source));
    format.print(tables, out(), err());
  }

  private void describeTable(CatalogTable source) {
    Inspection backup = source.catalog().inspect();
    String keyspace = source.name().keyspace();
    String name = source.name().table();
    heading().println("This is %s in %s".formatted(source, backup.source(keyspace, name)));
    heading().println("Definition: " + source.property("cql"));
    heading().println("Ring coverage: " + backup.coverage(keyspace, name));
    format.print(backup.nodes(keyspace, name), out(), err());
  }

  /** CSV has standard output to itself. */
  private PrintWriter heading() {
    return format == PrintFormat.TABLE ? out() : err();
  }
}
