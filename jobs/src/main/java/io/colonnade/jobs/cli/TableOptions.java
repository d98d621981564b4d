package io.colonnade.jobs.cli;

import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.jobs.table.TableName;
import io.colonnade.storage.ColonnadeException;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The table that a command works on. */
public final class TableOptions {
  public static final TableName DEFAULT = new TableName(Readings.KEYSPACE, Readings.TABLE);
  private static final int TABLES_SHOWN = 20;

  @Mixin BackendOptions backend;

  @Option(
      names = "--table",
      paramLabel = "KEYSPACE.TABLE",
      description = "Default: pets.heartrate_v2, or the only table of a snapshot.")
  @Nullable String name;

  public BackendOptions backend() {
    return backend;
  }

  public boolean namesTable() {
    return name != null;
  }

  /** The keyspace, if the table was given as {@code keyspace.*}. */
  public @Nullable String wholeKeyspace() {
    return name().table().equals("*") ? name().keyspace() : null;
  }

  private TableName name() {
    return name == null ? DEFAULT : TableName.parse(name, DEFAULT.keyspace());
  }

  /** The table to write readings to. If it exists, its key must be the pet and a timestamp. */
  public CatalogTable forReadings(SparkSession spark) {
    CatalogTable table = new CatalogTable(backend.toWrite(spark), name());
    table.requireShape(Readings.KEY, Readings.RATE);
    if (table.exists() && !table.cqlType(Readings.TIME).equals("timestamp")) {
      throw new ColonnadeException(
          "In %s, time is a %s; it must be a timestamp to keep readings apart"
              .formatted(table, table.cqlType(Readings.TIME)));
    }
    return table;
  }

  /** The table, which must exist. */
  public CatalogTable toRead(SparkSession spark) {
    Catalog catalog = backend.toRead(spark);
    CatalogTable table = new CatalogTable(catalog, name());
    if (table.exists()) {
      return table;
    }
    List<TableName> tables = catalog.tables();
    if (name == null && catalog.kind() == Catalog.Kind.SNAPSHOT && tables.size() == 1) {
      return new CatalogTable(catalog, tables.get(0));
    }
    throw new ColonnadeException(
        "There is no table %s in %s%s"
            .formatted(
                table,
                catalog,
                tables.isEmpty()
                    ? ", nor any other"
                    : ". Pass --table with one such as "
                        + tables.stream().limit(TABLES_SHOWN).toList()));
  }
}
