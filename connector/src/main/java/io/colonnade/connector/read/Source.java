package io.colonnade.connector.read;

import io.colonnade.connector.options.ReadOptions;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;

/**
 * The data that one query reads: fixed files, and one instant for judging TTLs.
 *
 * @param origin the table as Spark loaded it, which all scans of it in one query share
 */
record Source(Table origin, TableSnapshot table, ReadOptions options, Instant asOf) {
  static Source of(Table origin, ReadOptions options) {
    TableSnapshot table = origin.pin();
    return new Source(
        origin, table, options, options.asOf() != null ? options.asOf() : table.ttlInstant());
  }
}
