package io.colonnade.connector;

import io.colonnade.connector.address.BackupCatalog;
import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.options.OptionParser;
import io.colonnade.storage.ColonnadeException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Describes what a {@link ColonnadeCatalog} over a backup tool's bucket or over data directories
 * reads. Only manifests, listings and system tables are read. Names are case-sensitive.
 */
public final class Inspection {
  private final BackupCatalog catalog;

  private Inspection(BackupCatalog catalog) {
    this.catalog = catalog;
  }

  /** Inspects the session's catalog of this name, as its files are now. */
  public static Inspection of(SparkSession spark, String catalog) {
    SessionSettings session = SessionSettings.of(spark);
    String key = "spark.sql.catalog." + catalog;
    if (!ColonnadeCatalog.class.getName().equals(session.settings().get(key))) {
      throw new ColonnadeException(
          "%s is not a catalog of class %s".formatted(catalog, ColonnadeCatalog.class.getName()));
    }
    return new Inspection(
        new BackupCatalog(
            session, OptionParser.parse(OptionParser.withPrefix(session.settings(), key + "."))));
  }

  /** Every backup or snapshot at the catalog's path, with its time, nodes and missing nodes. */
  public Dataset<Row> backups() {
    return catalog.backups();
  }

  /** The name of the backup that the catalog reads, also where it was given as {@code latest}. */
  public @Nullable String backupName() {
    return catalog.backupName();
  }

  /** The tables outside the system keyspaces, with their sizes and their coverage of the ring. */
  public Dataset<Row> tables() {
    return catalog.tables(
        catalog.keyspaces().stream().filter(name -> !name.matches("system(_.*)?")).toList());
  }

  /**
   * The nodes that have a table, with the time at which each was saved and the size of its files.
   */
  public Dataset<Row> nodes(String keyspace, String table) {
    return catalog.nodes(keyspace, table);
  }

  /** A phrase with the name, the time and the nodes of the backup that a table is read from. */
  public String source(String keyspace, String table) {
    return catalog.source(keyspace, table);
  }

  /** A phrase that says how much of the ring a table's files cover, or why that was not checked. */
  public String coverage(String keyspace, String table) {
    return catalog.coverage(keyspace, table);
  }
}
