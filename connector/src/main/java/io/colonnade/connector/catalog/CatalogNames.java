package io.colonnade.connector.catalog;

import io.colonnade.connector.address.Backends;
import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.address.TableSite;
import io.colonnade.connector.convert.SparkNames;
import io.colonnade.connector.ddl.TableViews;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.options.Spelling;
import io.colonnade.storage.table.Backend;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.catalog.Catalog;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Resolves Spark's identifiers to keyspaces, tables and views of one catalog's back end. */
public final class CatalogNames {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogNames.class);

  private final SessionSettings session;
  private final String catalogName;
  private final Options catalog;
  private final Options options;
  private @Nullable Backend backend;

  public CatalogNames(SessionSettings session, String catalogName, Options catalog) {
    this.catalogName = catalogName;
    this.session = session;
    this.catalog = catalog;
    options = session.layer(Options.NONE, catalog);
  }

  /** The back end is opened only when it is needed, since opening a data directory lists it. */
  public Backend backend() {
    if (backend == null) {
      backend = Backends.open(options, session);
    }
    return backend;
  }

  public void createKeyspace(String keyspace, Map<String, String> properties) {
    new TableSite.Named(backend(), keyspace, "", options, session).createKeyspace(properties);
  }

  public String requireKeyspace(String[] namespace) throws NoSuchNamespaceException {
    List<String> keyspaces = backend().keyspaces();
    String keyspace = namespace.length == 1 ? storedName(keyspaces, namespace[0]) : null;
    if (keyspace == null || !keyspaces.contains(keyspace)) {
      throw new NoSuchKeyspace(
          namespace, TableSite.whyNoKeyspace(backend(), String.join(".", namespace)));
    }
    return keyspace;
  }

  /**
   * Warns of a keyspace name that is close to an existing one. It cannot throw, because Spark also
   * probes for tables that need not exist, and writes its own error for a missing one.
   */
  public void warnIfMistyped(String[] namespace) {
    List<String> keyspaces = backend().keyspaces();
    if (namespace.length > 0
        && !keyspaces.contains(storedName(keyspaces, namespace[0]))
        && !Spelling.suggest(namespace[0], keyspaces).isEmpty()) {
      LOG.warn("{}", TableSite.whyNoKeyspace(backend(), namespace[0]));
    }
  }

  /** The address of an existing table. The table is not opened, so a damaged one can be dropped. */
  public @Nullable TableAddress find(Identifier identifier) {
    TableAddress address = name(identifier, true);
    if (address == null) {
      return null;
    }
    TableSite site = address.site();
    return tables(site.keyspace()).contains(site.name()) ? address : null;
  }

  public @Nullable TableAddress name(Identifier identifier, boolean ignoreCase) {
    String[] namespace = identifier.namespace();
    return switch (namespace.length) {
      case 1 -> {
        String current = keyspaceOfView(identifier);
        yield current == null
            ? name(namespace[0], identifier.name(), "", ignoreCase)
            : name(current, namespace[0], identifier.name(), ignoreCase);
      }
      case 2 -> name(namespace[0], namespace[1], identifier.name(), ignoreCase);
      default -> null;
    };
  }

  public TableAddress name(
      String typedKeyspace, String typedTable, String view, boolean ignoreCase) {
    String keyspace = ignoreCase ? storedName(backend().keyspaces(), typedKeyspace) : typedKeyspace;
    String table = ignoreCase ? storedName(tables(keyspace), typedTable) : typedTable;
    Options named =
        options.with(Option.KEYSPACE, keyspace).with(Option.TABLE, table).with(Option.VIEW, view);
    return new TableAddress(named, catalog, session, null);
  }

  /**
   * The current keyspace if the identifier means {@code table.view}, and otherwise null. A name of
   * two parts means {@code keyspace.table} whenever a keyspace of that name exists.
   */
  private @Nullable String keyspaceOfView(Identifier identifier) {
    Catalog current = session.spark().catalog();
    if (!TableViews.NAMES.contains(identifier.name().toLowerCase(Locale.ROOT))
        || !current.currentCatalog().equals(catalogName)
        || current.currentDatabase().isEmpty()) {
      return null;
    }
    List<String> keyspaces = backend().keyspaces();
    return keyspaces.contains(storedName(keyspaces, identifier.namespace()[0]))
        ? null
        : Expressions.column(current.currentDatabase()).fieldNames()[0];
  }

  private List<String> tables(String keyspace) {
    return backend().keyspace(keyspace) == null ? List.of() : backend().tables(keyspace);
  }

  /** The name in the back end's letter case, or as it was typed if nothing matches. */
  private String storedName(List<String> names, String typed) {
    int index = session.caseSensitive() ? -1 : SparkNames.indexOf(names, typed);
    return index < 0 ? typed : names.get(index);
  }

  /** Spark must recognise its own exception class, so this one adds the reason to it. */
  private static final class NoSuchKeyspace extends NoSuchNamespaceException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    NoSuchKeyspace(String[] namespace, String reason) {
      super(namespace);
      this.reason = reason;
    }

    @Override
    public String getMessage() {
      return super.getMessage() + "\n" + reason;
    }
  }
}
