package io.colonnade.connector;

import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.address.TableSite;
import io.colonnade.connector.catalog.BaseCatalog;
import io.colonnade.connector.catalog.CatalogNames;
import io.colonnade.connector.catalog.SparkTables;
import io.colonnade.connector.ddl.ColumnChanges;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.OptionParser;
import io.colonnade.connector.options.Options;
import io.colonnade.storage.ColonnadeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A Spark catalog over a store, a Cassandra data directory or a cluster. Its namespaces are
 * keyspaces, and {@code keyspace.table.view} names another view of a table. It caches nothing.
 */
public final class ColonnadeCatalog extends BaseCatalog implements SupportsNamespaces {
  private static final List<Option> OF_ONE_TABLE =
      List.of(Option.TABLE, Option.VIEW, Option.VERSION_AS_OF, Option.SSTABLES);

  private Options options = Options.NONE;

  @Override
  public void initialize(String name, CaseInsensitiveStringMap given) {
    super.initialize(name, given);
    options = OptionParser.parse(given.asCaseSensitiveMap());
    for (Option option : OF_ONE_TABLE) {
      if (options.has(option)) {
        throw new ColonnadeException(
            "Option %s is for one table; catalog %s cannot have it".formatted(option.key(), name));
      }
    }
  }

  @Override
  public String[] defaultNamespace() {
    return options.has(Option.KEYSPACE)
        ? new String[] {options.text(Option.KEYSPACE)}
        : new String[0];
  }

  @Override
  public String[][] listNamespaces() {
    return open().backend().keyspaces().stream()
        .sorted()
        .map(keyspace -> new String[] {keyspace})
        .toArray(String[][]::new);
  }

  @Override
  public String[][] listNamespaces(String[] namespace) throws NoSuchNamespaceException {
    if (namespace.length == 0) {
      return listNamespaces();
    }
    open().requireKeyspace(namespace);
    return new String[0][];
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    CatalogNames names = open();
    Map<String, String> properties = names.backend().keyspace(names.requireKeyspace(namespace));
    if (properties == null) {
      throw new NoSuchNamespaceException(namespace);
    }
    return properties;
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> given)
      throws NamespaceAlreadyExistsException {
    if (namespace.length != 1 || given.containsKey(SupportsNamespaces.PROP_LOCATION)) {
      throw new ColonnadeException(
          "Cannot create namespace %s: a keyspace has one name and no LOCATION"
              .formatted(String.join(".", namespace)));
    }
    if (namespaceExists(namespace)) {
      throw new NamespaceAlreadyExistsException(namespace);
    }
    Map<String, String> properties = new HashMap<>(given);
    properties.remove(SupportsNamespaces.PROP_OWNER);
    open().createKeyspace(namespace[0], properties);
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes) {
    throw new ColonnadeException("ALTER NAMESPACE is not supported; alter a cluster's through CQL");
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException {
    CatalogNames names = open();
    String keyspace = names.requireKeyspace(namespace);
    if (!cascade && !names.backend().tables(keyspace).isEmpty()) {
      throw new ColonnadeException(
          "Keyspace %s has tables; drop them first, or add CASCADE".formatted(keyspace));
    }
    names.backend().dropKeyspace(keyspace);
    return true;
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    if (namespace.length == 0) {
      return new Identifier[0];
    }
    CatalogNames names = open();
    String keyspace = names.requireKeyspace(namespace);
    return names.backend().tables(keyspace).stream()
        .sorted()
        .map(table -> Identifier.of(new String[] {keyspace}, table))
        .toArray(Identifier[]::new);
  }

  @Override
  public boolean tableExists(Identifier identifier) {
    return open().find(identifier) != null;
  }

  @Override
  public Table loadTable(Identifier identifier) throws NoSuchTableException {
    return load(identifier, address -> address);
  }

  @Override
  public Table loadTable(Identifier identifier, String version) throws NoSuchTableException {
    return load(
        identifier, address -> address.with(Options.NONE.with(Option.VERSION_AS_OF, version)));
  }

  @Override
  public Table loadTable(Identifier identifier, long micros) throws NoSuchTableException {
    return load(identifier, address -> address.at(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)));
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes)
      throws NoSuchTableException {
    CatalogNames names = open();
    TableAddress address = names.find(identifier);
    if (address == null) {
      throw new NoSuchTableException(identifier);
    }
    requireWhole(address, "altered");
    TableSite site = address.site();
    ColumnChanges columns = ColumnChanges.of(address.require().schema(), changes);
    if (!columns.added().isEmpty() || !columns.dropped().isEmpty()) {
      names.backend().alterTable(site.keyspace(), site.name(), columns.added(), columns.dropped());
    }
    return loadTable(identifier);
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    CatalogNames names = open();
    TableAddress address = names.find(identifier);
    if (address != null) {
      requireWhole(address, "dropped");
      TableSite site = address.site();
      names.backend().dropTable(site.keyspace(), site.name());
    }
    return address != null;
  }

  /** Dropped tables are not moved to a trash folder, so every drop is a purge. */
  @Override
  public boolean purgeTable(Identifier identifier) {
    return dropTable(identifier);
  }

  @Override
  public TableAddress addressToCreate(Identifier identifier, Map<String, String> properties)
      throws NoSuchNamespaceException {
    if (properties.containsKey(TableCatalog.PROP_LOCATION)) {
      throw new ColonnadeException(
          "A catalog's table has no LOCATION of its own; write to a path with format(\"colonnade\")");
    }
    CatalogNames names = open();
    names.requireKeyspace(identifier.namespace());
    return names.name(identifier.namespace()[0], identifier.name(), "", true);
  }

  /** The address of a table, which may not exist, in a session that may not be the active one. */
  TableAddress address(SessionSettings session, String keyspace, String table) {
    return new CatalogNames(session, name(), options).name(keyspace, table, "", true);
  }

  private Table load(Identifier identifier, UnaryOperator<TableAddress> version)
      throws NoSuchTableException {
    CatalogNames names = open();
    // The name is first tried exactly as it was typed, which avoids listing the other tables.
    for (boolean ignoreCase : new boolean[] {false, true}) {
      TableAddress named = names.name(identifier, ignoreCase);
      if (named != null) {
        TableAddress address = version.apply(named);
        var stored = address.load();
        if (stored != null) {
          return SparkTables.of(address, stored);
        }
      }
    }
    names.warnIfMistyped(identifier.namespace());
    throw new NoSuchTableException(identifier);
  }

  private static void requireWhole(TableAddress address, String action) {
    if (!address.view().isEmpty()) {
      throw new ColonnadeException(
          "%s is a view of table %s, and cannot be %s"
              .formatted(address.view(), address.site().name(), action));
    }
  }

  private CatalogNames open() {
    return new CatalogNames(SessionSettings.active(), name(), options);
  }
}
