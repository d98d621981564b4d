package io.colonnade.connector.catalog;

import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.ddl.TableDefinition;
import io.colonnade.connector.ddl.TableViews;
import io.colonnade.storage.table.Table;

/** Wraps a stored table in the right one of Spark's tables. */
public final class SparkTables {
  private SparkTables() {}

  public static org.apache.spark.sql.connector.catalog.Table of(
      TableAddress address, Table stored) {
    return address.view().equals(TableViews.HISTORY)
        ? new HistoryTable(TableAddress.requireStore(stored, "a history"))
        : new ColonnadeTable(address, stored);
  }

  /** Loads a table. If it is missing and the options define it, the first write creates it. */
  public static org.apache.spark.sql.connector.catalog.Table loadOrDefine(TableAddress address) {
    Table stored = address.load();
    if (stored != null) {
      return of(address, stored);
    }
    if (address.isPast() || !TableDefinition.NONE.hasKey(address.options())) {
      throw address.missing();
    }
    return new TableToCreate(address, TableDefinition.NONE, TableToCreate.IfExists.WRITE_INTO);
  }
}
