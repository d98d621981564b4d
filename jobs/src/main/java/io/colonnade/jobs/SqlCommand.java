package io.colonnade.jobs;

import io.colonnade.jobs.cli.BackendOptions;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.output.PrintFormat;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.jobs.table.TableName;
import io.colonnade.storage.ColonnadeException;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Run Spark SQL with Colonnade as the default catalog.")
final class SqlCommand extends Job {
  @Mixin BackendOptions backend;

  @Parameters(arity = "1..*", paramLabel = "QUERY", description = "Statements, run in turn.")
  List<String> queries;

  @Option(
      names = "--format",
      paramLabel = "table|csv|raw-csv",
      description = "A table of the first rows (the default), or every row as CSV.")
  PrintFormat format = PrintFormat.TABLE;

  @Override
  void run(SparkSession spark) {
    if (backend.isGiven()) {
      Catalog catalog = backend.toRead(spark);
      spark.conf().set("spark.sql.defaultCatalog", catalog.name());
      List<String> keyspaces = catalog.keyspaces();
      if (keyspaces.size() == 1 || keyspaces.contains(Readings.KEYSPACE)) {
        spark.sql(
            "USE "
                + catalog.name()
                + "."
                + (keyspaces.size() == 1 ? keyspaces.get(0) : Readings.KEYSPACE));
      }
      if (catalog.kind() == Catalog.Kind.SNAPSHOT) {
        announceNamedTables(catalog);
      }
    }
    for (String query : queries) {
      format.print(spark.sql(query), out(), err());
    }
  }

  /** Spark has not parsed the statements yet, so this takes every table whose name they contain. */
  private void announceNamedTables(Catalog catalog) {
    List<String> words = List.of(String.join(" ", queries).toLowerCase(Locale.ROOT).split("\\W+"));
    for (TableName table : catalog.tables()) {
      if (words.contains(table.table().toLowerCase(Locale.ROOT))) {
        try {
          announce(new CatalogTable(catalog, table));
        } catch (ColonnadeException e) {
          // A statement that really reads this table will fail with the same message.
        }
      }
    }
  }
}
