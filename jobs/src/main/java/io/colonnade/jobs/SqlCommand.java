package io.colonnade.jobs;

import io.colonnade.jobs.cli.BackendOptions;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.output.PrintFormat;
import io.colonnade.jobs.shell.SqlScript;
import io.colonnade.jobs.shell.SqlShell;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.jobs.table.Sql;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import org.jline.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Run Spark SQL, or open a shell, with Colonnade as the default catalog.")
final class SqlCommand extends Job {
  @Mixin BackendOptions backend;

  @Parameters(
      paramLabel = "QUERY",
      description = "Statements, run in turn. With none, a shell opens, or piped ones are run.")
  List<String> queries = List.of();

  @Option(
      names = "--format",
      paramLabel = "table|csv|raw-csv",
      description = "A table of the first rows (the default), or every row as CSV.")
  PrintFormat format = PrintFormat.TABLE;

  /** A backup's tables that no statement has named yet. */
  private final List<CatalogTable> unannounced = new ArrayList<>();

  @Override
  void run(SparkSession spark) throws IOException {
    if (backend.isGiven()) {
      use(backend.toRead(spark));
    }
    if (!queries.isEmpty()) {
      queries.forEach(query -> execute(spark, query));
      return;
    }
    try (Terminal terminal = SqlShell.systemTerminal()) {
      if (terminal == null) {
        runScript(spark, SqlScript.read(System.in));
      } else {
        new SqlShell(spark, query -> execute(spark, query), err()).run(terminal, System.getenv());
      }
    }
  }

  private void use(Catalog catalog) {
    SparkSession spark = catalog.spark();
    spark.conf().set("spark.sql.defaultCatalog", catalog.name());
    List<String> keyspaces = catalog.keyspaces();
    if (keyspaces.size() == 1 || keyspaces.contains(Readings.KEYSPACE)) {
      String keyspace = keyspaces.size() == 1 ? keyspaces.get(0) : Readings.KEYSPACE;
      spark.sql("USE " + catalog.name() + "." + Sql.name(keyspace));
    }
    if (catalog.kind() == Catalog.Kind.SNAPSHOT) {
      catalog.tables().forEach(table -> unannounced.add(new CatalogTable(catalog, table)));
    }
  }

  private void runScript(SparkSession spark, SqlScript script) {
    // A job that lost its query to an empty variable must not look successful.
    if (script.statements().isEmpty()) {
      throw new ColonnadeException("There is no statement in the arguments or on standard input");
    }
    for (SqlScript.Statement statement : script.statements()) {
      try {
        execute(spark, statement.text());
      } catch (Exception e) {
        progress("Stopping at the statement on line " + statement.line());
        throw e;
      }
    }
  }

  private void execute(SparkSession spark, String query) {
    announceNamedTables(query);
    format.print(spark.sql(query), out(), err());
  }

  /** Spark has not parsed the statement yet, so this takes every table whose name it contains. */
  private void announceNamedTables(String query) {
    List<String> words = List.of(query.toLowerCase(Locale.ROOT).split("\\W+"));
    for (CatalogTable table : List.copyOf(unannounced)) {
      if (words.contains(table.name().table().toLowerCase(Locale.ROOT))) {
        unannounced.remove(table);
        try {
          announce(table);
        } catch (ColonnadeException e) {
          // A statement that really reads this table will fail with the same message.
        }
      }
    }
  }
}
