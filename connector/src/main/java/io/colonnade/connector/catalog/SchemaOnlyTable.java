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

/**
 * A stored table that does not exist yet. Its write creates it, so a write that is refused leaves
 * nothing behind.
 */
record SchemaOnlyTable(TableAddress address, TableSchema schema, boolean replace) implements Table {

  @Override
  public String location() {
    return "new table " + schema.qualifiedName();
  }

  /** In a store, fixes the version that is replaced, so that a later commit is not lost. */
  @Override
  public Table pinForWrite() {
    return replace && !address.isOnCluster() && address.load() instanceof StoreTable existing
        ? existing.replacement(schema)
        : this;
  }

  @Override
  public TableWrite write(WriteRequest request) {
    TableSite site = address.site();
    if (site instanceof PathLocation folders && site.load() == null) {
      OutputPaths.requireOutsideTables(address.options().paths().get(0), folders.configuration());
    }
    return site.create(schema, replace, request);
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
