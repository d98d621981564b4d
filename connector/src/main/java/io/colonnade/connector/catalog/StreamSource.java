package io.colonnade.connector.catalog;

import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.options.ReadOptions;
import io.colonnade.connector.read.ColonnadeScanBuilder;
import io.colonnade.connector.read.StreamOrigin;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.changes.ChangesTable;
import io.colonnade.storage.table.Table;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Starts a stream of the rows or the changes of a store's table. */
final class StreamSource {
  private StreamSource() {}

  /**
   * Whether a stream that is starting has asked for a scan. Spark asks in the same way as for a
   * batch, so only the calling class can tell.
   */
  static boolean isCaller() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(StackWalker.StackFrame::getClassName)
                    .filter(name -> !name.startsWith("io.colonnade."))
                    .findFirst())
        .filter(name -> name.startsWith("org.apache.spark.sql.execution.streaming."))
        .isPresent();
  }

  /** The scan of a stream that was given the options {@code operation}. */
  static ColonnadeScanBuilder scanBuilder(
      TableAddress address, Table stored, Options operation, Set<String> asString) {
    SessionSettings session = SessionSettings.active();
    Options options = address.layer(operation, session);
    for (Option option : List.of(Option.VERSION_AS_OF, Option.AS_OF, Option.CHANGES_FROM)) {
      if (options.has(option)) {
        throw new ColonnadeException(
            "Option %s is not for a stream, which follows the commits; changesSince says where it starts"
                .formatted(option.key()));
      }
    }
    StoreTable store = TableAddress.requireStore(stored, "commits for a stream to follow");
    Table shown = address.show(store);
    ChangesTable changes = changesOf(store, shown);
    // A session's changesSince is meant for views of changes, and must not hide a table's rows.
    Options start = shown instanceof ChangesTable ? options : operation;
    long since =
        start.has(Option.CHANGES_SINCE)
            ? start.number(Option.CHANGES_SINCE, 1, Long.MAX_VALUE)
            : ChangeStream.BEFORE_FIRST_VERSION;
    // The batches would not apply a filter that this scan had taken over.
    ReadOptions read =
        ReadOptions.of(
            options.with(Option.PUSHDOWN, "false"), asString, session.zone(), Instant.now());
    return new ColonnadeScanBuilder(
        shown.schema(),
        new StreamOrigin(shown, columns -> new ChangeStream(store, changes, columns, read, since)),
        read);
  }

  private static ChangesTable changesOf(StoreTable store, Table shown) {
    if (shown instanceof ChangesTable changes) {
      return changes;
    } else if (shown instanceof StoreTable) {
      return ChangesTable.ofWrittenRows(store);
    }
    throw new ColonnadeException(
        "A column family or a view of %s cannot be read as a stream; read its view changes"
            .formatted(store.location()));
  }
}
