package io.colonnade.jobs;

import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.cli.TargetOptions;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.output.DiffFolder;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.jobs.table.TableName;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "diff",
    description =
        "Compare two tables, or keyspaces with --table 'KEYSPACE.*'; status 3 if unequal.")
final class DiffCommand extends Job {
  private static final int DIFFERENT = 3;

  @Mixin TableOptions table;
  @Mixin TargetOptions other;

  @Option(
      names = "--to-snapshot",
      paramLabel = "DIR",
      description = "That table is in this bucket or data directory.")
  @Nullable String snapshot;

  @Option(names = "--to-tag", paramLabel = "TAG", description = "With --to-snapshot: its backup.")
  @Nullable String tag;

  @Option(
      names = "--since",
      paramLabel = "VERSION|TAG",
      description = "Compare with an earlier version of the store, or an earlier backup.")
  @Nullable String since;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Keep the rows that differ as Parquet.")
  @Nullable String out;

  private boolean differs;

  @Override
  void run(SparkSession spark) throws IOException {
    requireOneOtherSide();
    // CQL allows columns whose names differ only in letter case.
    spark.conf().set("spark.sql.caseSensitive", true);
    String keyspace = table.wholeKeyspace();
    if (keyspace != null) {
      compareKeyspace(table.backend().toRead(spark), keyspace);
      return;
    }
    CatalogTable first = table.toRead(spark);
    CatalogTable second = new CatalogTable(otherCatalog(first.catalog()), other.name(first.name()));
    if (!second.exists()) {
      throw new ColonnadeException("There is no table " + describe(second));
    }
    compare(first, second, out);
  }

  @Override
  int status() {
    return differs ? DIFFERENT : 0;
  }

  private void requireOneOtherSide() {
    if ((since != null) == (other.isGiven() || snapshot != null)
        || (snapshot != null && other.namesBackend())) {
      throw new ColonnadeException(
          "Say what to compare with: either --since, or --into and at most one of --to-store, --to-host and --to-snapshot");
    }
    if (tag != null && snapshot == null) {
      throw new ColonnadeException("--to-tag goes with --to-snapshot");
    }
  }

  private Catalog otherCatalog(Catalog first) {
    return snapshot == null
        ? other.catalog(first)
        : Catalog.backups(first.spark(), TargetOptions.CATALOG, List.of(snapshot), tag, null, null)
            .chooseBackup();
  }

  private void compareKeyspace(Catalog catalog, String keyspace) throws IOException {
    TableName all = other.name(new TableName(keyspace, "*"));
    if (!all.table().equals("*")) {
      throw new ColonnadeException("To compare with a keyspace, pass --into as KEYSPACE.*");
    }
    Catalog otherCatalog = otherCatalog(catalog);
    Set<String> here = tables(catalog, keyspace);
    Set<String> there = tables(otherCatalog, all.keyspace());
    for (String name : Stream.concat(here.stream(), there.stream()).distinct().sorted().toList()) {
      CatalogTable first = new CatalogTable(catalog, new TableName(keyspace, name));
      CatalogTable second = new CatalogTable(otherCatalog, new TableName(all.keyspace(), name));
      if (here.contains(name) && there.contains(name)) {
        compare(first, second, out == null ? null : first.name().folderIn(out));
      } else {
        differs = true;
        report(describe(here.contains(name) ? first : second) + " has no counterpart");
      }
    }
  }

  private static Set<String> tables(Catalog catalog, String keyspace) {
    return catalog.tables(keyspace).stream().map(TableName::table).collect(Collectors.toSet());
  }

  private void compare(CatalogTable first, CatalogTable second, @Nullable String folder)
      throws IOException {
    announce(first);

    DataFrameReader reader = first.catalog().spark().read();
    String otherSide;
    if (since != null) {
      reader = reader.option("changesSince", since);
      otherSide = (first.catalog().kind() == Catalog.Kind.STORE ? "version " : "backup ") + since;
    } else {
      // Two backups in one folder have the same table in different states.
      if (second.equals(first)
          || (second.catalog().kind() != Catalog.Kind.SNAPSHOT && second.isSame(first))) {
        throw new ColonnadeException("Both sides are " + describe(first));
      }
      reader = reader.option("changesFrom", announce(second).sqlName());
      otherSide = describe(second);
    }
    progress("Comparing " + first);
    List<String> findings = new ArrayList<>();
    addColumnsOnlyIn(first, second, "this", findings);
    addColumnsOnlyIn(second, first, "the other", findings);
    Dataset<Row> rows = reader.table(first.sqlName() + ".diff");
    try {
      if (folder != null) {
        // A live table may change, and the summary must count the rows that were kept.
        DiffFolder.replace(folder, first.name(), rows.persist());
      }
      addRows(rows, findings);
    } finally {
      rows.unpersist();
    }
    differs |= !findings.isEmpty();
    report(first + (findings.isEmpty() ? " equals " : " differs from ") + otherSide);
    findings.forEach(finding -> report("  " + finding));
  }

  private static void addColumnsOnlyIn(
      CatalogTable table, CatalogTable without, String side, List<String> findings) {
    List<String> columns = new ArrayList<>(List.of(table.read().columns()));
    columns.removeAll(List.of(without.read().columns()));
    if (!columns.isEmpty()) {
      findings.add("columns only in %s table: %s".formatted(side, String.join(", ", columns)));
    }
  }

  private static void addRows(Dataset<Row> rows, List<String> findings) {
    Map<String, Long> byType = new HashMap<>();
    Map<String, Long> byColumn = new TreeMap<>();
    // An update counts once for each of its columns, and once more at the first of them.
    for (Row group :
        rows.where("_change_type <> 'update_preimage'")
            .selectExpr("_change_type", "posexplode_outer(_changed_columns) AS (place, name)")
            .selectExpr("_change_type", "name", "coalesce(place, 0) = 0 AS is_first")
            .groupBy("_change_type", "name", "is_first")
            .count()
            .collectAsList()) {
      if (group.getBoolean(2)) {
        byType.merge(group.getString(0), group.getLong(3), Long::sum);
      }
      if (!group.isNullAt(1)) {
        byColumn.merge(group.getString(1), group.getLong(3), Long::sum);
      }
    }
    if (byType.isEmpty()) {
      return;
    }
    findings.add(Counts.of(byType.getOrDefault("insert", 0L), "row") + " only in this table");
    findings.add(Counts.of(byType.getOrDefault("delete", 0L), "row") + " only in the other");
    findings.add(
        Counts.of(byType.getOrDefault("update_postimage", 0L), "row") + " with other values");
    byColumn.forEach((name, count) -> findings.add("  " + name + ": " + Counts.of(count, "row")));
  }

  private static String describe(CatalogTable table) {
    return table + " in " + table.catalog();
  }
}
