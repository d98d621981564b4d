package io.colonnade.storage.table;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.Collection;
import java.util.Set;

/** Refuses to read a table whose definition has changed since it was loaded. */
public final class TableChanged {
  private TableChanged() {}

  /** Checks the primary key and the used columns. Other columns may have been added or dropped. */
  public static void requireColumns(
      TableSnapshot pinned, TableSchema loaded, Collection<Column> used) {
    requireColumns(pinned.table().location(), pinned.schema(), loaded, used);
  }

  public static void requireColumns(
      String location, TableSchema current, TableSchema loaded, Collection<Column> used) {
    if (!current.partitionKey().equals(loaded.partitionKey())
        || !current.clustering().equals(loaded.clustering())
        || current.layout() != loaded.layout()) {
      throw changed(location, "it has another primary key");
    }
    Set<Column> present = Set.copyOf(current.columns());
    for (Column column : used) {
      if (!present.contains(column)) {
        throw changed(
            location,
            "it has no column %s of type %s".formatted(column.name(), column.type().cql()));
      }
    }
  }

  public static ColonnadeException changed(String location, String how) {
    return new ColonnadeException(
        "The table at %s has changed since it was loaded: %s now; load it again"
            .formatted(location, how));
  }
}
