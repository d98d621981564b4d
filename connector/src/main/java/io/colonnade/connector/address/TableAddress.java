package io.colonnade.connector.address;

import io.colonnade.connector.ddl.TableDefinition;
import io.colonnade.connector.ddl.TableViews;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.Options;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Table;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table as a user named it, which may not exist.
 *
 * @param options the options that were in force when it was named
 * @param catalog the options of its catalog, which a later session setting may override; null for a
 *     table that was loaded by format
 * @param time if set, the table is as it was then
 */
public record TableAddress(
    Options options, @Nullable Options catalog, SessionSettings session, @Nullable Instant time) {

  public static TableAddress ofFormat(Options given, SessionSettings session) {
    return new TableAddress(session.layer(given, Options.NONE), null, session, null);
  }

  public TableAddress with(Options stronger) {
    return new TableAddress(stronger.over(options), catalog, session, time);
  }

  public TableAddress at(Instant instant) {
    return new TableAddress(options, catalog, session, instant);
  }

  public TableSite site() {
    return TableSite.of(options, session);
  }

  /** The view's name in lower case, or empty for the table itself. */
  public String view() {
    return options.text(Option.VIEW).strip().toLowerCase(Locale.ROOT);
  }

  public boolean isPast() {
    return time != null || options.has(Option.VERSION_AS_OF);
  }

  /** The stored table, or null if there is none. */
  public @Nullable Table load() {
    Table table = site().load();
    if (table == null || !isPast()) {
      return table;
    }
    StoreTable versioned = requireStore(table, "earlier versions");
    return time != null
        ? versioned.atTime(time)
        : versioned.atVersion(options.number(Option.VERSION_AS_OF, 0, Long.MAX_VALUE));
  }

  /**
   * A key that is equal for all the names of one table, so that a query reads them at one version.
   */
  public Object snapshotKey(Table stored) {
    // A store's table is its folder, whichever catalog or path led there.
    return stored instanceof StoreTable && !isPast()
        ? List.of(stored.location(), options.fileSystem())
        : Arrays.asList(
            stored.location(),
            stored.schema(),
            options.keep(option -> option.scope() == Option.Scope.SOURCE && option != Option.VIEW),
            time);
  }

  public Table require() {
    Table table = load();
    if (table == null) {
      throw missing();
    }
    return table;
  }

  public ColonnadeException missing() {
    return new ColonnadeException(site().whyMissing());
  }

  /** What users see of a stored table. */
  public Table show(Table stored) {
    Table shown = TableViews.resolve(stored, view(), options);
    if (shown == null) {
      throw new ColonnadeException(
          "Table %s has no view '%s'".formatted(stored.schema().qualifiedName(), view()));
    }
    return shown;
  }

  /** The definition of a new table here. */
  public TableSchema define(TableDefinition definition) {
    TableSite place = site();
    return definition.schema(options, place.keyspace(), place.name());
  }

  /** The options of one read or write, under the session that runs it. */
  public Options layer(Options operation, SessionSettings running) {
    // SQL on a format's temporary view passes no options, so those that locate the table are kept.
    Options source =
        new Options(
            options.keep(any -> any.scope() == Option.Scope.SOURCE).values(), Map.of(), Map.of());
    Options layered = running.layer(operation, Objects.requireNonNullElse(catalog, source));
    // Spark does not tell a format which session is calling, so the table was found in the active.
    if (isOnCluster()
        && !running.spark().equals(session.spark())
        && !Backends.contactPoints(layered)
            .equals(Backends.contactPoints(operation.over(options)))) {
      throw new ColonnadeException(
          "Table %s was found while a Spark session with another cluster was active; give the option host, or call SparkSession.setActiveSession first"
              .formatted(options.text(Option.TABLE)));
    }
    return layered;
  }

  public boolean isOnCluster() {
    return Backends.isCluster(options);
  }

  public void confirmOverwrite(Options write) {
    confirmEmptying("Overwriting", write);
  }

  /** Only a cluster asks for confirmation, since a store keeps the version that had the rows. */
  public void confirmEmptying(String action, Options write) {
    if (isOnCluster() && !write.flag(Option.CONFIRM_TRUNCATE)) {
      throw new ColonnadeException(
          "%s %s.%s would delete all its rows from the cluster; to allow it, set the option confirm.truncate, or spark.colonnade.confirm.truncate, to true"
              .formatted(action, options.text(Option.KEYSPACE), options.text(Option.TABLE)));
    }
  }

  public static StoreTable requireStore(Table table, String feature) {
    if (table instanceof StoreTable store) {
      return store;
    }
    throw new ColonnadeException(
        "Only a store's tables have %s, and %s is not one".formatted(feature, table.location()));
  }
}
