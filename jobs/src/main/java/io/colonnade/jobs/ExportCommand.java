package io.colonnade.jobs;

import io.colonnade.jobs.cli.RerunOptions;
import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.cli.WhereOption;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.output.DayColumns;
import io.colonnade.jobs.output.Export;
import io.colonnade.jobs.output.ExportRequest;
import io.colonnade.jobs.output.ExportRequest.Days;
import io.colonnade.jobs.output.ParquetFiles;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "export",
    description = "Write a table, or a keyspace with --table 'KEYSPACE.*', as Parquet.")
final class ExportCommand extends Job {
  @Mixin TableOptions table;
  @Mixin WhereOption where;
  @Mixin RerunOptions rerun;

  @Option(names = "--out", required = true, paramLabel = "DIR", description = "Where to write.")
  String out;

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "NAME",
      description = "Only these columns, in this order.")
  @Nullable List<String> columns;

  @Option(names = "--day", paramLabel = "DATE", description = "Replace only this day.")
  @Nullable LocalDate day;

  @Option(names = "--from", paramLabel = "DATE", description = "The first day to replace.")
  @Nullable LocalDate from;

  @Option(names = "--to", paramLabel = "DATE", description = "The day to stop before.")
  @Nullable LocalDate to;

  @Option(
      names = "--time-column",
      paramLabel = "NAME",
      description = "The column that gives the day; '' for none. Default: the key's first time.")
  @Nullable String timeColumn;

  @Option(names = "--sorted", description = "Sort the files by key even beyond a million rows.")
  boolean sorted;

  @Override
  void run(SparkSession spark) throws IOException {
    if (day != null && (from != null || to != null)) {
      throw new ColonnadeException("Pass either --day, or --from and --to");
    }
    Days days = day == null ? new Days(from, to) : new Days(day, day.plusDays(1));
    if (columns != null) {
      columns = columns.stream().map(String::strip).distinct().toList();
    }
    // CQL allows columns whose names differ only in letter case.
    spark.conf().set("spark.sql.caseSensitive", true);
    String keyspace = table.wholeKeyspace();
    if (keyspace != null) {
      exportKeyspace(table.backend().toRead(spark), keyspace, days);
    } else {
      CatalogTable source = announce(table.toRead(spark));
      String time = DayColumns.choose(source, timeColumn, out, !days.isAll());
      write(prepare(source, time, days, columns, out));
    }
  }

  /** Checks the options against every table before it writes any. */
  private void exportKeyspace(Catalog catalog, String keyspace, Days days) throws IOException {
    List<CatalogTable> tables =
        catalog.tables(keyspace).stream().map(name -> new CatalogTable(catalog, name)).toList();
    Export.requireNoOutputAround(tables.get(0), out);
    requireInSomeTable(tables, keyspace);
    List<Export> exports = new ArrayList<>();
    for (CatalogTable source : tables) {
      List<String> own =
          columns == null ? null : columns.stream().filter(source.columns()::contains).toList();
      if (own != null && own.isEmpty()) {
        report("Left out %s, which has none of the columns".formatted(source));
        continue;
      }
      String folder = source.name().folderIn(out);
      boolean named = "".equals(timeColumn) || hasTimeColumn(source);
      String time = DayColumns.choose(source, named ? timeColumn : null, folder, false);
      exports.add(prepare(announce(source), time, time == null ? Days.ALL : days, own, folder));
    }
    // One folder's refusal should not cost the other tables their night's export.
    List<String> refusals = new ArrayList<>();
    for (Export export : exports) {
      try {
        write(export);
      } catch (ColonnadeException e) {
        refusals.add("  " + export.table() + ": " + e.getMessage());
      }
    }
    if (!refusals.isEmpty()) {
      throw new ColonnadeException(
          "Could not export %d of %s:\n%s"
              .formatted(
                  refusals.size(),
                  Counts.of(exports.size(), "table"),
                  String.join("\n", refusals)));
    }
  }

  private void requireInSomeTable(List<CatalogTable> tables, String keyspace) {
    for (String column : columns == null ? List.<String>of() : columns) {
      if (tables.stream().noneMatch(source -> source.columns().contains(column))) {
        throw new ColonnadeException("No table of %s has a column %s".formatted(keyspace, column));
      }
    }
    if (timeColumn != null
        && !timeColumn.isEmpty()
        && tables.stream().noneMatch(this::hasTimeColumn)) {
      throw new ColonnadeException(
          "No table of %s has a timestamp or date %s".formatted(keyspace, timeColumn));
    }
  }

  private boolean hasTimeColumn(CatalogTable source) {
    return timeColumn != null && DayColumns.candidates(source).contains(timeColumn);
  }

  private Export prepare(
      CatalogTable source,
      @Nullable String time,
      Days days,
      @Nullable List<String> own,
      String folder) {
    return new Export(
        new ExportRequest(source, time, session.zone(), days, where.condition(), own, sorted),
        folder);
  }

  private void write(Export export) throws IOException {
    progress("Exporting " + export.table());
    ParquetFiles written = export.write(rerun.from(export.table()));
    report(
        "Exported %s in %s to %s; the Parquet footers agree"
            .formatted(
                Counts.of(written.rows(), "row"),
                Counts.of(written.files(), "file"),
                export.directory()));
  }
}
