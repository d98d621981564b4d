package io.colonnade.connector.catalog;

import io.colonnade.connector.address.OutputPaths;
import io.colonnade.connector.address.PathLocation;
import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.address.TableSite;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;

/** A table that has only a schema until it is written, so a refused write leaves nothing behind. */
record SchemaOnlyTable(TableAddress address, TableSchema schema, boolean replace) implements Table {

  @Override
  public String location() {
    return "new table " + schema.qualifiedName();
  }

  /** Staging has no effect in a store, and fixes the version that the write may replace. */
  @Override
  public Table pinForWrite() {
    return replace && !address.isOnCluster() && address.load() instanceof StoreTable existing
        ? existing.replacement(schema)
        : this;
  }

  @Override
  public TableWrite write(WriteRequest request) {
    TableSite place = address.place();
    if (place instanceof PathLocation folders && place.load() == null) {
      OutputPaths.requireOutsideTables(address.options().paths().get(0), folders.configuration());
    }
    return place.create(schema, replace, request);
  }

  @Override
  public TableSnapshot pin() {
    throw address.missing();
  }

  @Override
  public void delete(Deletion deletion) {
    throw address.missing();
  }

  @Override
  public void truncate() {
    throw address.missing();
  }
}
