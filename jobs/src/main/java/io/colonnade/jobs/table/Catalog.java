package io.colonnade.jobs.table;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.colonnade.connector.ColonnadeCatalog;
import io.colonnade.connector.Inspection;
import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.storage.ColonnadeException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.connector.catalog.Catalogs;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.jspecify.annotations.Nullable;

/** A Colonnade catalog that has been registered in a session. */
public record Catalog(SparkSession spark, String name, Kind kind, List<String> locations) {
  private static final String SETTING = "spark.sql.catalog.";
  private static final String SESSION_HOST = "spark.cassandra.connection.host";

  /** The kinds of back end. */
  public enum Kind {
    STORE,
    SNAPSHOT,
    CLUSTER
  }

  public static Catalog store(SparkSession spark, String name, String directory) {
    if (StoreFolders.isTable(spark, directory)) {
      throw new ColonnadeException(
          directory + " is one table of a store. Pass the store as --store, and add --table");
    }
    return register(spark, name, Kind.STORE, List.of(directory));
  }

  /** A catalog over a server's files. Call {@link #chooseBackup} before reading its tables. */
  public static Catalog backups(
      SparkSession spark,
      String name,
      List<String> directories,
      @Nullable String tag,
      @Nullable String cql,
      @Nullable String replicas) {
    for (String directory : directories) {
      if (StoreFolders.isTable(spark, directory)) {
        throw belongsToStore(directory);
      }
    }
    Catalog catalog = register(spark, name, Kind.SNAPSHOT, directories);
    catalog.set("snapshot", tag);
    catalog.set("cql", cql);
    catalog.set("replicas", replicas);
    return catalog;
  }

  /**
   * Replaces {@code latest} with that backup's name, so that the whole command reads one backup
   * even if a newer one starts. Refuses a store or an empty folder, since the catalog could write
   * to those.
   */
  public Catalog chooseBackup() {
    String tag = spark.conf().get(SETTING + name + ".snapshot", null);
    if (tag != null && tag.endsWith("latest")) {
      set("snapshot", inspect().backupName());
    }
    List<String> keyspaces = keyspaces();
    for (String location : locations) {
      if (keyspaces.stream()
          .anyMatch(keyspace -> StoreFolders.isKeyspace(spark, location, keyspace))) {
        throw belongsToStore(location);
      }
    }
    if (keyspaces.isEmpty()) {
      // This fails with a better message if the path is next to the root of a bucket.
      inspect();
      throw new ColonnadeException(
          "There is no snapshot %sat %s"
              .formatted(tag == null ? "" : "'" + tag + "' ", location()));
    }
    return this;
  }

  /** The host or the folder. Only a snapshot may have several folders. */
  public String location() {
    return String.join(", ", locations);
  }

  public Inspection inspect() {
    return Inspection.of(spark, name);
  }

  private static ColonnadeException belongsToStore(String directory) {
    return new ColonnadeException(directory + " belongs to a store. Pass the store as --store");
  }

  /** The session's login is for the first cluster that a command names, and is sent to no other. */
  public static Catalog cluster(SparkSession spark, String name, String host) {
    if (spark.conf().get(SESSION_HOST, null) == null) {
      spark.conf().set(SESSION_HOST, host);
    }
    return register(spark, name, Kind.CLUSTER, List.of(host));
  }

  private static Catalog register(
      SparkSession spark, String name, Kind kind, List<String> locations) {
    spark.conf().set(SETTING + name, ColonnadeCatalog.class.getName());
    Catalog catalog = new Catalog(spark, name, kind, locations);
    if (locations.size() > 1) {
      catalog.set("paths", new ObjectMapper().valueToTree(locations).toString());
    } else {
      catalog.set(kind == Kind.CLUSTER ? "host" : "path", catalog.location());
    }
    return catalog;
  }

  /** Spark reads a catalog's options once, at its first use. */
  private void set(String option, @Nullable String value) {
    if (value != null) {
      spark.conf().set(SETTING + name + "." + option, value);
    }
  }

  /** The catalog itself, since a SQL command would take longer to plan than to answer. */
  private ColonnadeCatalog plugin() {
    try {
      return (ColonnadeCatalog) Catalogs.load(name, spark.sessionState().conf());
    } catch (SparkException e) {
      throw new IllegalStateException(e);
    }
  }

  public List<String> keyspaces() {
    return Arrays.stream(plugin().listNamespaces()).map(namespace -> namespace[0]).toList();
  }

  boolean has(TableName table) {
    return plugin().tableExists(Identifier.of(new String[] {table.keyspace()}, table.table()));
  }

  /** The host ids of a cluster's nodes, which no other cluster shares. */
  List<Row> nodes() {
    return spark
        .sql(
            "SELECT host_id FROM %s.system.local UNION ALL SELECT host_id FROM %1$s.system.peers"
                .formatted(name))
        .collectAsList();
  }

  /** Every table outside the system keyspaces. */
  public List<TableName> tables() {
    return keyspaces().stream()
        .filter(keyspace -> !keyspace.matches("system(_.*)?"))
        .flatMap(this::tablesOf)
        .toList();
  }

  /** The tables of a keyspace, which must have some. */
  public List<TableName> tables(String keyspace) {
    List<String> keyspaces = keyspaces();
    List<TableName> tables = keyspaces.contains(keyspace) ? tablesOf(keyspace).toList() : List.of();
    if (tables.isEmpty()) {
      throw new ColonnadeException(
          "There are no tables of %s in %s, whose keyspaces are %s"
              .formatted(keyspace, this, keyspaces));
    }
    return tables;
  }

  private Stream<TableName> tablesOf(String keyspace) {
    try {
      return Arrays.stream(plugin().listTables(new String[] {keyspace}))
          .map(table -> new TableName(keyspace, table.name()));
    } catch (NoSuchNamespaceException droppedMeanwhile) {
      return Stream.empty();
    }
  }

  @Override
  public String toString() {
    return "the " + kind.name().toLowerCase(Locale.ROOT) + " at " + location();
  }
}
