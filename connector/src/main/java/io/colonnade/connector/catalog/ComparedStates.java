package io.colonnade.connector.catalog;

import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.lineage.QueryScope;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.OptionParser;
import io.colonnade.connector.options.Options;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.changes.ChangesTable;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Finds the two states that a read of a table's changes compares, and the instant of each. */
final class ComparedStates {
  /** It is named as text because the catalog depends on this package. */
  private static final String CATALOG_CLASS = "io.colonnade.connector.ColonnadeCatalog";

  private ComparedStates() {}

  /** The changes that lead to a pinned table from the state that the options name. */
  static TableSnapshot pin(
      ChangesTable changes,
      TableAddress address,
      TableSnapshot later,
      Options options,
      @Nullable Instant asOf,
      QueryScope query) {
    boolean since = options.has(Option.CHANGES_SINCE);
    if (since == options.has(Option.CHANGES_FROM)) {
      throw new ColonnadeException(
          ("To read the changes of %s, set either the option changesSince, to a store's version or"
                  + " a backup's name, or changesFrom, to another table. In SQL, first SET"
                  + " spark.colonnade.changesSince")
              .formatted(changes.schema().qualifiedName()));
    }
    TableAddress other =
        since ? earlierState(address, later.table(), options) : otherTable(options);
    Table stored = other.require();
    TableSnapshot earlier = query.pin(other.snapshotKey(stored), stored);
    Instant then = asOf != null && !since ? asOf : instant(other, earlier, query);
    Instant now = instant(address, later, query);
    if (since && isAfter(earlier, later, query)) {
      throw options.invalid(Option.CHANGES_SINCE, "no later than the state that is being read");
    }
    return changes.between(earlier, then, later, now);
  }

  private static TableAddress earlierState(TableAddress address, Table table, Options options) {
    if (address.isOnCluster()) {
      throw new ColonnadeException(
          "A cluster keeps no earlier states for changesSince. Compare it with a backup's table, through changesFrom");
    }
    Options state =
        table instanceof StoreTable
            ? Options.NONE.with(
                Option.VERSION_AS_OF,
                Long.toString(options.number(Option.CHANGES_SINCE, 1, Long.MAX_VALUE)))
            : Options.NONE.with(Option.SNAPSHOT, options.text(Option.CHANGES_SINCE).strip());
    return new TableAddress(
        state.over(address.options()), address.catalog(), address.session(), null);
  }

  private static TableAddress otherTable(Options options) {
    SessionSettings session = SessionSettings.active();
    String[] parts = Expressions.column(options.text(Option.CHANGES_FROM).strip()).fieldNames();
    String key = "spark.sql.catalog." + parts[0];
    if (parts.length != 3 || !CATALOG_CLASS.equals(session.settings().get(key))) {
      throw options.invalid(
          Option.CHANGES_FROM, "catalog.keyspace.table in a catalog of class " + CATALOG_CLASS);
    }
    Options catalog = OptionParser.parse(OptionParser.withPrefix(session.settings(), key + "."));
    return new CatalogNames(session, parts[0], catalog).name(parts[1], parts[2], "", true);
  }

  /**
   * A named version is judged at its commit, so that the changes from 1 to 2 and from 2 to 3 add up
   * to those from 1 to 3. Two present tables share an instant, or a TTL could end between them.
   */
  private static Instant instant(TableAddress address, TableSnapshot pinned, QueryScope query) {
    Instant instant = address.isOnCluster() ? query.start() : pinned.ttlInstant();
    if (pinned.table() instanceof StoreTable store) {
      instant = address.isPast() ? store.commitTime() : query.start();
    }
    return instant.truncatedTo(ChronoUnit.SECONDS);
  }

  private static boolean isAfter(TableSnapshot earlier, TableSnapshot later, QueryScope query) {
    if (earlier.table() instanceof StoreTable first && later.table() instanceof StoreTable second) {
      return first.version() > second.version();
    }
    // A backup that does not tell its time has the present as its instant.
    return earlier.ttlInstant().isAfter(later.ttlInstant())
        && earlier.ttlInstant().isBefore(query.start().truncatedTo(ChronoUnit.SECONDS));
  }
}
