package io.colonnade.connector.read;

import io.colonnade.connector.options.ReadOptions;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.TableChanged;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * The data that one query reads: fixed files, and one instant for judging TTLs.
 *
 * @param loaded the definition that Spark analyzed the query with
 */
record ScanSource(TableSchema loaded, TableSnapshot table, ReadOptions options) {
  ScanSource {
    TableChanged.requireColumns(table, loaded, List.of());
  }

  Instant asOf() {
    return Objects.requireNonNullElse(options.asOf(), table.ttlInstant());
  }
}
