package io.colonnade.connector;

import io.colonnade.connector.address.PathLocation;
import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.catalog.BaseCatalog;
import io.colonnade.connector.catalog.SparkTables;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.Options;
import io.colonnade.storage.ColonnadeException;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.LoggerFactory;

/**
 * The catalog behind {@code format("colonnade")}, which users do not configure. A format needs one
 * for save modes that create a table, and for pushing down functions.
 *
 * <p>Spark passes a catalog nothing but an identifier, and shows identifiers in plans. The options
 * may hold passwords, so they stay here and the identifier holds only a key such as {@code
 * source1}.
 *
 * <p>Spark does not say which session is asking, so a key is valid only as the very {@code String}
 * object that was handed out. Typing the same text into SQL finds nothing, and the options are
 * garbage-collected with the last plan that holds the key.
 */
public final class FormatCatalog extends BaseCatalog {
  private static final String NAME = "colonnade_format";

  private record Registration(WeakReference<String> number, Options options) {}

  private static final Map<String, Registration> SOURCES =
      Collections.synchronizedMap(new WeakHashMap<>());
  private static final AtomicLong NEXT_NUMBER = new AtomicLong(1);

  static {
    // Declaring the catalog as a setting's default makes it known to every session.
    try {
      SQLConf.buildConf("spark.sql.catalog." + NAME)
          .internal()
          .stringConf()
          .createWithDefault(FormatCatalog.class.getName());
    } catch (IllegalArgumentException e) {
      LoggerFactory.getLogger(FormatCatalog.class)
          .debug("Another class loader's copy of this class has declared the catalog", e);
    }
  }

  /** This is a method and not a constant, so that calling it runs the static initializer. */
  static String catalogName() {
    return NAME;
  }

  static Identifier identify(Options given) {
    // Spark passes the other options again with each read and write.
    Options source =
        given.keep(option -> !option.scope().isPerOperation() || option == Option.AS_STRING);
    String number = "source" + NEXT_NUMBER.getAndIncrement();
    SOURCES.put(number, new Registration(new WeakReference<>(number), source));
    return Identifier.of(new String[] {number}, label(source));
  }

  private static String label(Options source) {
    if (source.has(Option.TABLE)) {
      return source.text(Option.KEYSPACE) + "." + source.text(Option.TABLE);
    }
    return source.has(Option.PATH) ? PathLocation.lastName(source.text(Option.PATH)) : "paths";
  }

  @Override
  public TableAddress addressToCreate(Identifier identifier, Map<String, String> properties) {
    return address(identifier);
  }

  @Override
  public boolean tableExists(Identifier identifier) {
    return address(identifier).load() != null;
  }

  private static TableAddress address(Identifier identifier) {
    String[] namespace = identifier.namespace();
    Registration source = namespace.length == 1 ? SOURCES.get(namespace[0]) : null;
    if (source == null || !source.number().refersTo(namespace[0])) {
      throw unsupported();
    }
    return TableAddress.ofFormat(source.options(), SessionSettings.active());
  }

  @Override
  public Table loadTable(Identifier identifier) {
    return SparkTables.loadOrDefine(address(identifier));
  }

  @Override
  public Identifier[] listTables(String[] namespace) {
    throw unsupported();
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes) {
    throw unsupported();
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    throw unsupported();
  }

  private static ColonnadeException unsupported() {
    return new ColonnadeException(
        "The catalog %s serves format(\"colonnade\") alone; configure a %s for SQL"
            .formatted(NAME, ColonnadeCatalog.class.getName()));
  }
}
